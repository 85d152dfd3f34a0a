/* As much of the console as this program needs. The registers have GBATEK's names. */
#pragma once

#include <stdbool.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef signed char s8;

#define REG16(address) (*(volatile u16 *)(address))
#define REG32(address) (*(volatile u32 *)(address))

/* Video memory */
#define BG_PALETTE 0x05000000
#define OBJ_PALETTE 0x05000200
#define TILE_BLOCK(n) (0x06000000 + 0x4000 * (n))
#define MAP_BLOCK(n) (0x06000000 + 0x800 * (n))
#define OBJ_TILE(n) (0x06010000 + 32 * (n))
#define OAM 0x07000000

#define DISPCNT REG16(0x04000000)
enum { MODE_2 = 2, OBJ_1D = 1 << 6, FORCED_BLANK = 1 << 7 };
enum { SHOW_BG2 = 1 << 10, SHOW_BG3 = 1 << 11, SHOW_OBJ = 1 << 12 };

#define BG2CNT REG16(0x0400000C)
#define BG3CNT REG16(0x0400000E)
#define BG_PRIORITY(n) (n)
#define BG_TILES(block) ((block) << 2)
#define BG_MAP(block) ((block) << 8)
enum { BG_WRAP = 1 << 13, BG_AFFINE_256X256 = 1 << 14 };

/* How far BG3 slides with each line, in 256ths of a pixel */
#define BG3PB REG16(0x04000032)

/* One of the 128 entries of OAM, the table of sprites */
typedef struct {
    u16 attr0, attr1, attr2, affine;
} __attribute__((aligned(4))) OamEntry;
enum { OAM_ENTRIES = 128 };
enum { ATTR0_Y = 0xFF, ATTR0_HIDDEN = 1 << 9, ATTR0_256_COLOURS = 1 << 13 };
enum { ATTR1_X = 0x1FF, ATTR1_32X32 = 2 << 14 };
enum { ATTR2_TILE = 0x3FF };

/* The two square channels, and the mixer */
#define SOUND1CNT_L REG16(0x04000060)
#define SOUND1CNT_H REG16(0x04000062)
#define SOUND1CNT_X REG16(0x04000064)
#define SOUND2CNT_L REG16(0x04000068)
#define SOUND2CNT_H REG16(0x0400006C)
#define SOUNDCNT_L REG16(0x04000080)
#define SOUNDCNT_H REG16(0x04000082)
#define SOUNDCNT_X REG16(0x04000084)
#define SWEEP_UP_BY(shift) (shift)      /* each step adds rate >> shift */
#define SWEEP_EVERY(time) ((time) << 4) /* in 128ths of a second */
#define FADE_EVERY(time) ((time) << 8)  /* in 64ths of a second */
#define VOLUME(n) ((n) << 12)
enum { DUTY_QUARTER = 1 << 6, DUTY_HALF = 2 << 6, RESTART = 1 << 15 };
enum { LOUDEST_ON_BOTH_SIDES = 0x77, SQUARES_ON_BOTH_SIDES = 0x3300 };
enum { TONES_AT_FULL_VOLUME = 2, SOUND_ON = 1 << 7 };

enum { BUTTON_A = 1 << 0, BUTTON_DOWN = 1 << 7 };

/* The buttons that are down now. */
unsigned read_buttons(void);

/* Copy by DMA. Both addresses and the size are multiples of 4. */
void copy(u32 destination, const void *source, u32 bytes);

/* Call this once, and `wait_for_vblank` sleeps until the last line of a picture has been drawn. */
void enable_vblank_interrupt(void);
void wait_for_vblank(void);

/* Print some text and a number to the debug log, which Beamstep and mGBA show. */
void debug_print(const char *text, u16 number);
