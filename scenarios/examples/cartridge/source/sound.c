#include "sound.h"

#include "gba.h"

/* What a square channel needs for a pitch in hertz */
#define RATE(hertz) (2048 - 131072 / (hertz))

enum { D4 = RATE(294), F4 = RATE(349), G4 = RATE(392), A4 = RATE(440) };
enum { C5 = RATE(523), E5 = RATE(659), REST = 0 };
enum { NOTE_FRAMES = 32, TUNE_NOTES = 16 };

static const u16 tune[TUNE_NOTES] = {
    D4, A4, E5, C5, A4, REST, G4, A4,
    F4, C5, E5, A4, G4, F4, D4, REST,
};

void start_sound(void) {
    SOUNDCNT_X = SOUND_ON; /* first: the channels ignore writes until then */
    SOUNDCNT_L = SQUARES_ON_BOTH_SIDES | LOUDEST_ON_BOTH_SIDES;
    SOUNDCNT_H = TONES_AT_FULL_VOLUME;
}

void play_tune(unsigned frame) {
    u16 note = tune[frame / NOTE_FRAMES % TUNE_NOTES];
    if (frame % NOTE_FRAMES != 0 || note == REST)
        return;
    SOUND2CNT_L = VOLUME(7) | FADE_EVERY(6) | DUTY_HALF;
    SOUND2CNT_H = RESTART | note;
}

/* The sweep raises the pitch until it is out of range, which ends the note. */
void play_bubble(void) {
    SOUND1CNT_L = SWEEP_EVERY(2) | SWEEP_UP_BY(6);
    SOUND1CNT_H = VOLUME(12) | FADE_EVERY(1) | DUTY_QUARTER;
    SOUND1CNT_X = RESTART | RATE(260);
}
