/* Numbers with fractions, and no floating point: 32 bits of pixels over 32 bits of fraction. */
#ifndef BEAMSTEP_NUMBER_H
#define BEAMSTEP_NUMBER_H

typedef long long BsNumber;
typedef struct { BsNumber x, y; } BsVector;

#define BS_ONE 0x100000000LL
#define BS_HALF 0x80000000LL
/* Any int as a BsNumber. */
#define BS_INT(whole) ((whole) * BS_ONE)
/* A constant such as 0.25 as a BsNumber. The compiler works it out, so never pass a variable. */
#define BS_REAL(constant) ((BsNumber)((constant) * 4294967296.0 + ((constant) < 0 ? -0.5 : 0.5)))

#define BS_INLINE static inline __attribute__((always_inline))

BS_INLINE int bs_floor(BsNumber value) {
    return (int)(value >> 32);
}

/* Snap to a whole number within a millionth, so that ten steps of 0.1 make a pixel. */
BS_INLINE BsNumber bs_settled(BsNumber value) {
    const unsigned millionth = 4295;
    BsNumber raised = value + millionth;
    return (unsigned)raised < 2 * millionth ? raised - (unsigned)raised : value;
}

/* The nearest int. Halves go up. */
BS_INLINE int bs_round(BsNumber value) {
    return bs_floor(bs_settled(value + BS_HALF));
}

/* The nearest int. Halves go to the even one. */
BS_INLINE int bs_round_to_even(BsNumber value) {
    BsNumber raised = bs_settled(value + BS_HALF);
    return (unsigned)raised ? bs_floor(raised) : bs_floor(raised) & ~1;
}

BS_INLINE BsNumber bs_abs(BsNumber value) {
    return value < 0 ? -value : value;
}

BS_INLINE int bs_clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

BsNumber bs_multiply(BsNumber a, BsNumber b);
/* Slow: the console has no divider. */
BsNumber bs_divide(BsNumber dividend, BsNumber divisor);
/* The cosine as x, and the sine as y. */
BsVector bs_direction(BsNumber degrees);

#endif
