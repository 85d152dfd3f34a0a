/* The classic first scene: a sprite with six pictures moves down a pixel every 61 frames.
   Here it is a jellyfish. Hold Down to hurry it, and press A to make it dart up. */
#include "art.h"
#include "gba.h"
#include "schema.h"
#include "sound.h"

enum { START_X = 40, START_Y = 12, JELLYFISH_OAM = 5, JELLYFISH_TILE = 666 };
enum { SLOW = 61, FAST = 5 }; /* frames between two steps */
enum { LOOPING = 0, URGENT = 1 }; /* priorities */

static const Schema sink = {
    .count = 6,
    .picture = {0, 1, 2, 3, 4, 5},
    .dy = {1, 1, 1, 1, 1, 1},
};

static const Schema dart = {
    .count = 6,
    .picture = {3, 4, 5, 5, 0, 1},
    .dy = {0, -4, -5, -3, -2, -1},
};

static Sprite jellyfish = {.oam = JELLYFISH_OAM, .pictures = jellyfish_pictures.bytes};

/* cartridge.toml tests these by name. A test can read any variable that is not local. */
unsigned steps, darts, depth;

static void load(u32 address, const Art *art) {
    copy(address, art->bytes, art->size);
}

/* Mode 2 has two backgrounds that can turn and stretch, each of up to 256 tiles. */
static void load_sea(void) {
    load(BG_PALETTE, &sea_palette);
    load(TILE_BLOCK(0), &reef_tiles);
    load(TILE_BLOCK(1), &water_tiles);
    load(MAP_BLOCK(16), &reef_map);
    load(MAP_BLOCK(17), &water_map);
    BG2CNT = BG_PRIORITY(0) | BG_TILES(0) | BG_MAP(16) | BG_AFFINE_256X256;
    BG3CNT = BG_PRIORITY(1) | BG_TILES(1) | BG_MAP(17) | BG_AFFINE_256X256 | BG_WRAP;
}

static void load_jellyfish(void) {
    load(OBJ_PALETTE, &jellyfish_palette);
    /* An entry of zeros is a visible sprite, so those that are not used must be hidden. */
    for (int n = 0; n < OAM_ENTRIES; n++)
        shadow_oam[n].attr0 = ATTR0_HIDDEN;
    OamEntry *entry = &shadow_oam[JELLYFISH_OAM];
    entry->attr0 = START_Y | ATTR0_256_COLOURS;
    entry->attr1 = START_X | ATTR1_32X32;
    entry->attr2 = JELLYFISH_TILE;
}

static void move_jellyfish(unsigned held, unsigned pressed) {
    static unsigned waited = SLOW; /* so that the first step comes at once */
    bool darting = jellyfish.schema == &dart;
    bool starts_dart = (pressed & BUTTON_A) && !darting;
    unsigned pause = darting || (held & BUTTON_DOWN) ? FAST : SLOW;
    if (++waited < pause && !starts_dart)
        return;
    waited = 0;

    if (starts_dart) {
        debug_print("dart ", ++darts);
        play_bubble();
    }
    /* Sinking is declined while a dart has steps left, so a dart always plays to its end. */
    if (!starts_dart && execute_schema(&jellyfish, &sink, LOOPING))
        steps++;
    else
        execute_schema(&jellyfish, &dart, URGENT);
    depth = shadow_oam[JELLYFISH_OAM].attr0 & ATTR0_Y;
    debug_print("depth ", depth);
}

/* The shafts of light are drawn upright. Sliding each line a little further slants them. */
static void sway_light(unsigned frame) {
    unsigned swing = frame / 4 % 128;
    BG3PB = 48 + (swing < 64 ? swing : 128 - swing);
}

int main(void) {
    DISPCNT = FORCED_BLANK; /* a white screen, while video memory is filled */
    load_sea();
    load_jellyfish();
    start_sound();
    enable_vblank_interrupt();

    unsigned held = 0;
    for (unsigned frame = 0;; frame++) {
        /* All that follows fits in V-blank, so no picture is ever seen half changed. */
        wait_for_vblank();
        unsigned before = held;
        held = read_buttons();
        move_jellyfish(held, held & ~before);
        sway_light(frame);
        play_tune(frame);
        copy(OAM, shadow_oam, sizeof shadow_oam);
        DISPCNT = MODE_2 | OBJ_1D | SHOW_BG2 | SHOW_BG3 | SHOW_OBJ;
    }
}
