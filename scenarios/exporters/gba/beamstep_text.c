/* Filling in a text's variables, and breaking it into lines. */
#include "beamstep_text.h"
#include "beamstep_events.h"

enum { MOST_WIDTH = 640, MOST_HEIGHT = 225, UNSEEN = MOST_WIDTH, MILLION = 1000000 };

static void put(BsText *text, unsigned character) {
    if (text->length < text->letter_room) {
        BsLetter *letter = &text->letters[text->length++];
        text->changed |= letter->character != character;
        letter->character = (u16)character;
    }
}

static void put_digits(BsText *text, unsigned value, int least) {
    if (value >= 10 || least > 1)
        put_digits(text, value / 10, least - 1);
    put(text, '0' + value % 10);
}

/* With up to six decimal places. */
static void put_number(BsText *text, BsNumber number) {
    BsNumber size = bs_settled(bs_abs(number));
    unsigned millionths = (unsigned)bs_round((BsNumber)(unsigned)size * MILLION);
    int places = 6;
    if (number < 0)
        put(text, '-');
    put_digits(text, (unsigned)bs_floor(size), 1);
    if (millionths) {
        for (; millionths % 10 == 0; millionths /= 10)
            places--;
        put(text, '.');
        put_digits(text, millionths, places);
    }
}

static void put_value(BsText *text, BsValue value) {
    if (value.kind == BS_IS_NUMBER)
        put_number(text, value.number);
    else if (value.kind == BS_IS_BOOL)
        for (const char *word = value.number ? "True" : "False"; *word; word++)
            put(text, (u8)*word);
    else if (value.kind == BS_IS_TEXT)
        for (const u16 *at = value.text; *at; at++)
            put(text, *at);
}

typedef struct { int x, y, width; bool started; } Pen;

static void new_line(const BsText *text, Pen *pen) {
    pen->x = 0;
    pen->y += pen->y < MOST_HEIGHT ? text->font->line_height : 0;
    pen->started = false;
}

static void place(const BsText *text, BsLetter *letter, Pen *pen) {
    const BsGlyph *glyph = &text->font->glyphs[letter->character];
    if (text->wrap && pen->started && pen->x + glyph->width > text->wrap)
        new_line(text, pen);
    letter->x = (s16)(pen->x < MOST_WIDTH && pen->y < MOST_HEIGHT ? pen->x : UNSEEN);
    letter->y = (s16)pen->y;
    if (pen->y < MOST_HEIGHT && pen->x + glyph->width > pen->width)
        pen->width = pen->x + glyph->width;
    pen->x += glyph->advance;
    pen->started = true;
}

static bool fits(const BsText *text, const BsLetter *letter, const BsLetter *end, int x) {
    for (; letter < end; x += text->font->glyphs[letter++->character].advance)
        if (x + text->font->glyphs[letter->character].width > text->wrap)
            return false;
    return true;
}

/* Place a word, with the spaces before it unless the line breaks there. Returns its end. */
static BsLetter *place_word(const BsText *text, BsLetter *letter, Pen *pen) {
    BsLetter *word = letter, *end, *last = text->letters + text->length;
    while (word < last && word->character == ' ')
        word++;
    for (end = word; end < last && end->character != ' ' && end->character != '\n';)
        end++;
    bool breaks = text->wrap && word < end && pen->started && !fits(text, letter, end, pen->x);
    if (breaks)
        new_line(text, pen);
    for (; (breaks || (text->wrap && word == end)) && letter < word; letter++)
        letter->x = UNSEEN;
    for (; letter < end; letter++)
        place(text, letter, pen);
    return end;
}

static void lay_out(BsText *text) {
    const BsFont *font = text->font;
    Pen pen = {0, 0, 0, false};
    for (BsLetter *letter = text->letters; letter < text->letters + text->length;) {
        if (letter->character == '\n') {
            letter++->x = UNSEEN;
            new_line(text, &pen);
        } else {
            letter = place_word(text, letter, &pen);
        }
    }
    int width = pen.width ? bs_clamp(pen.width, 0, MOST_WIDTH) : font->glyphs[' '].width;
    int last_line = pen.y < MOST_HEIGHT ? pen.y : pen.y - font->line_height;
    int margin = text->shadow ? font->shadow_margin : 0;
    text->picture.width = (u16)(text->length ? width + margin : 0);
    text->picture.height = (u16)(text->length ? last_line + font->height + margin : 0);
}

void bs_refresh_text(BsText *text) {
    int old_length = text->length;
    text->actor->pictures = &text->picture;
    if (text->actor->hidden)
        return;
    text->changed = text->ink != text->drawn_ink;
    text->length = 0;
    for (const u16 *at = text->say; *at; at += *at == BS_FIELD ? 3 : 1) {
        if (*at == BS_FIELD)
            put_value(text, bs_variable(at[1], at[2]));
        else
            put(text, *at);
    }
    if (text->changed || text->length != old_length) {
        text->drawn_ink = text->ink;
        lay_out(text);
        bs_draw_text(text);
    }
}
