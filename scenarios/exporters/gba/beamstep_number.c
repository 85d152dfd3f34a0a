/* Arithmetic on BsNumber, and the matrices of turned and scaled things. */
#include "beamstep_internal.h"

typedef unsigned long long Unsigned;

BS_FAST BsNumber bs_multiply(BsNumber a, BsNumber b) {
    unsigned a_fraction = (unsigned)a, b_fraction = (unsigned)b;
    BsNumber smallest = (BsNumber)(((Unsigned)a_fraction * b_fraction + BS_HALF) >> 32);
    return a * bs_floor(b) + (BsNumber)bs_floor(a) * b_fraction + smallest;
}

BS_FAST BsNumber bs_divide(BsNumber dividend, BsNumber divisor) {
    Unsigned rest = (Unsigned)bs_abs(dividend), by = (Unsigned)bs_abs(divisor), quotient = 0;
    int bits = 32;
    for (; by <= rest >> 1; by <<= 1)
        bits++;
    for (; bits >= 0; bits--, rest <<= 1) {
        quotient <<= 1;
        if (rest >= by) {
            rest -= by;
            quotient++;
        }
    }
    return (dividend < 0) != (divisor < 0) ? -(BsNumber)quotient : (BsNumber)quotient;
}

/* 1 - square * terms[0] * (1 - square * terms[1] * (...)): the Taylor series of sine and cosine. */
static BsNumber series(BsNumber square, const BsNumber terms[6]) {
    BsNumber sum = BS_ONE;
    for (int n = 5; n >= 0; n--)
        sum = BS_ONE - bs_multiply(bs_multiply(square, terms[n]), sum);
    return sum;
}

BsVector bs_direction(BsNumber degrees) {
    static const BsNumber sine[] = {BS_ONE / 6,  BS_ONE / 20,  BS_ONE / 42,
                                    BS_ONE / 72, BS_ONE / 110, BS_ONE / 156};
    static const BsNumber cosine[] = {BS_ONE / 2,  BS_ONE / 12, BS_ONE / 30,
                                      BS_ONE / 56, BS_ONE / 90, BS_ONE / 132};
    /* The series are quick within 45 degrees of an axis. Quarter turns do the rest. */
    int shifted = (bs_floor(degrees) % 360 + 360 + 45) % 360;
    BsNumber rest = BS_INT(shifted % 90 - 45) + (unsigned)degrees;
    BsNumber radians = bs_multiply(rest, BS_REAL(3.14159265358979 / 180 * 256)) / 256;
    BsNumber square = bs_multiply(radians, radians);
    BsVector way = {series(square, cosine), bs_multiply(radians, series(square, sine))};
    for (int quarters = shifted / 90; quarters > 0; quarters--) {
        BsNumber x = way.x;
        way.x = -way.y;
        way.y = x;
    }
    return way;
}

static s16 matrix_part(BsNumber value, BsNumber scale) {
    return (s16)bs_round_to_even(scale == BS_ONE ? value * 256 : bs_divide(value * 256, scale));
}

bool bs_transform(BsTransform *it) {
    BsVector scale = it->scale;
    bool turned = it->angle != it->known_angle || !it->known_scale.x;
    if (turned)
        it->direction = bs_direction(it->angle);
    if (turned || scale.x != it->known_scale.x || scale.y != it->known_scale.y) {
        it->matrix.pa = matrix_part(it->direction.x, scale.x);
        it->matrix.pb = matrix_part(it->direction.y, scale.x);
        it->matrix.pc = matrix_part(-it->direction.y, scale.y);
        it->matrix.pd = matrix_part(it->direction.x, scale.y);
        it->known_angle = it->angle;
        it->known_scale = scale;
    }
    return it->direction.y || it->direction.x != BS_ONE || scale.x != BS_ONE || scale.y != BS_ONE;
}
