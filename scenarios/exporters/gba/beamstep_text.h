/* Texts that are drawn as the game runs, because they show variables or change colour.
 *
 * A string is of u16, and ends in 0. ASCII stands for itself, and export numbers any other
 * characters from 128. BS_FIELD, a tag and a variable's number stand for that variable. */
#ifndef BEAMSTEP_TEXT_H
#define BEAMSTEP_TEXT_H

#include "beamstep.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BS_FIELD = 1 };

typedef struct {
    const u8 *pixels; /* row by row: 0, or one of the font's colours from 1 */
    u8 width, advance;
} BsGlyph;

typedef struct {
    const BsGlyph *glyphs; /* by character */
    u8 height, line_height;
    u8 shadow_margin; /* how much a shadow adds to a text's width and height */
    u8 colours;
} BsFont;

typedef struct {
    const u8 *indices; /* in palette RAM: of 0, the font's colours, the shadow and the paper */
    u16 attr0, attr2;  /* the depth and the bank */
} BsInk;

typedef struct { u16 character; s16 x, y; } BsLetter;

typedef struct {
    BsActor *actor; /* the overlay that shows it */
    const u16 *say;
    const BsFont *font;
    const BsInk *ink;
    int wrap; /* in pixels, or 0 */
    bool shadow, paper;

    /* Room to work in. What does not fit is left out. */
    BsLetter *letters;
    int letter_room;
    BsPiece *pieces;
    int piece_room, first_piece; /* in the scene's `resident` */
    unsigned *tiles;
    int word_room;

    /* Private to the player */
    int length;
    bool changed;
    const BsInk *drawn_ink;
    BsPicture picture;
} BsText;

/* Draw a text again if it changed. */
void bs_refresh_text(BsText *text);
/* Private to the player: draw the letters, which have their places, as sprites. */
void bs_draw_text(BsText *text);

#ifdef __cplusplus
}
#endif
#endif
