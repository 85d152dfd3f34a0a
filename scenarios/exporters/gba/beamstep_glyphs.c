/* Drawing a text's letters into the tiles of hardware sprites. */
#include "beamstep_internal.h"
#include "beamstep_text.h"

enum { TILE = 8, LARGEST = 64, COLOURS_256 = 0x2000, SHAPE_SHIFT = 14, NARROW = 16 };

/* The hardware's sprites, smallest first. */
static const struct { u8 width, height, shape, size; } shapes[] = {
    {8, 8, 0, 0},   {16, 8, 1, 0},  {8, 16, 2, 0},  {16, 16, 0, 1}, {32, 8, 1, 1},  {8, 32, 2, 1},
    {32, 16, 1, 2}, {16, 32, 2, 2}, {32, 32, 0, 2}, {64, 32, 1, 3}, {32, 64, 2, 3}, {64, 64, 0, 3},
};

/* The part of the picture that one piece holds. */
typedef struct {
    u8 *tiles;
    BsBox box;
    int columns; /* of tiles */
    bool deep, used;
} Canvas;

BS_INLINE void plot(const Canvas *canvas, unsigned x, unsigned y, unsigned index) {
    unsigned tile = y / TILE * (unsigned)canvas->columns + x / TILE;
    unsigned at = (tile * TILE + y % TILE) * TILE + x % TILE, shift = x % 2 * 4;
    if (canvas->deep)
        canvas->tiles[at] = (u8)index;
    else
        canvas->tiles[at / 2] = (u8)((canvas->tiles[at / 2] & 0xF0 >> shift) | index << shift);
}

/* Fill the canvas's box with one index, and the rest of its `words` with none. */
BS_FAST static void fill(Canvas *canvas, unsigned *word, int words, unsigned index) {
    int bits = canvas->deep ? 8 : 4, per_word = 32 / bits;
    unsigned pattern = index * (canvas->deep ? 0x01010101u : 0x11111111u);
    for (int n = 0; n < words; n++)
        word[n] = 0;
    for (int y = 0; index && y < canvas->box.height; y++) {
        for (int x = 0; x < canvas->box.width; x += per_word) {
            int tile = y / TILE * canvas->columns + x / TILE, left = canvas->box.width - x;
            int at = ((tile * TILE + y % TILE) * TILE + x % TILE) * bits / 32;
            word[at] = left < per_word ? pattern >> (32 - left * bits) : pattern;
        }
    }
    canvas->used = index != 0;
}

/* Draw every letter in its colours; or with `shadow` 1, its shadow. */
BS_FAST static void draw_letters(const BsText *text, Canvas *target, int shadow) {
    const Canvas canvas = *target;
    const BsFont *font = text->font;
    const u8 *indices = text->ink->indices;
    unsigned shade = indices[font->colours + 1];
    for (const BsLetter *it = text->letters; it < text->letters + text->length; it++) {
        const BsGlyph *glyph = &font->glyphs[it->character];
        int left = it->x + shadow - canvas.box.left, top = it->y + shadow - canvas.box.top;
        int first = left < 0 ? -left : 0, last = bs_clamp(canvas.box.width - left, 0, glyph->width);
        int bottom = bs_clamp(canvas.box.height - top, 0, font->height);
        for (int y = top < 0 ? -top : 0; first < last && y < bottom; y++) {
            const u8 *row = glyph->pixels + y * glyph->width;
            for (int x = first; x < last; x++) {
                if (row[x]) {
                    plot(&canvas, left + x, top + y, shadow ? shade : indices[row[x]]);
                    target->used = true;
                }
            }
        }
    }
}

static void shape_piece(const BsText *text, BsPiece *piece, BsBox box) {
    int n = 0, deep = text->ink->attr0 & COLOURS_256 ? 2 : 1;
    while (shapes[n].width < box.width || shapes[n].height < box.height)
        n++;
    int columns = shapes[n].width / TILE * deep, rows = shapes[n].height / TILE;
    bool one_row = bs_scene->dispcnt & BS_MAPPING_1D;
    piece->number = (unsigned)(text->first_piece + (piece - text->pieces));
    piece->columns = (u8)(one_row ? columns * rows : columns);
    piece->rows = (u8)(one_row ? 1 : rows);
    piece->width = shapes[n].width;
    piece->height = shapes[n].height;
    piece->attr0 = (u16)(text->ink->attr0 | shapes[n].shape << SHAPE_SHIFT);
    piece->attr1 = (u16)(shapes[n].size << SHAPE_SHIFT);
    piece->attr2 = text->ink->attr2;
    piece->left = (s16)box.left;
    piece->top = (s16)box.top;
}

/* Returns how many words it took: none if the piece is empty, or there is no room for it. */
static int draw_piece(BsText *text, BsBox box, int words_used) {
    if (text->picture.count == text->piece_room)
        return 0;
    BsPiece *piece = &text->pieces[text->picture.count];
    unsigned *tiles = text->tiles + words_used;
    shape_piece(text, piece, box);
    int words = piece->columns * piece->rows * TILE;
    if (words_used + words > text->word_room)
        return 0;
    Canvas canvas = {(u8 *)tiles, box, piece->width / TILE, piece->attr0 & COLOURS_256, false};
    fill(&canvas, tiles, words, text->paper ? text->ink->indices[text->font->colours + 2] : 0);
    if (text->shadow)
        draw_letters(text, &canvas, 1);
    draw_letters(text, &canvas, 0);
    piece->tiles = tiles;
    text->picture.count += canvas.used;
    return canvas.used ? words : 0;
}

void bs_draw_text(BsText *text) {
    int width = text->picture.width, height = text->picture.height, words = 0;
    int across = LARGEST, down = LARGEST;
    /* The 64-pixel shapes are at least 32 the other way, which a line of text would waste. */
    if (width > LARGEST && height <= NARROW)
        across = 2 * NARROW, down = NARROW;
    else if (height > LARGEST && width <= NARROW)
        across = NARROW, down = 2 * NARROW;
    while (text->picture.count)
        bs_unload(&text->pieces[--text->picture.count]);
    text->picture.pieces = text->pieces;
    for (int top = 0; top < height; top += down) {
        for (int left = 0; left < width; left += across) {
            BsBox box = {left, top, bs_clamp(width - left, 0, across),
                         bs_clamp(height - top, 0, down)};
            words += draw_piece(text, box, words);
        }
    }
}
