/* Unpacking of the BIOS's LZ77 format, with no BIOS call. */
#ifndef BEAMSTEP_LZ77_H
#define BEAMSTEP_LZ77_H

/* It writes bytes, so `target` must not be in video memory. */
static inline void bs_unpack(void *target, const void *packed) {
    const unsigned char *in = (const unsigned char *)packed;
    unsigned char *out = (unsigned char *)target;
    const unsigned char *end = out + (in[1] | in[2] << 8 | in[3] << 16);
    in += 4;
    while (out < end) {
        unsigned flags = *in++;
        for (unsigned bit = 0x80; bit && out < end; bit >>= 1) {
            if (flags & bit) {
                const unsigned char *from = out - ((in[0] & 15) << 8 | in[1]) - 1;
                for (int length = (in[0] >> 4) + 3; length > 0; length--)
                    *out++ = *from++;
                in += 2;
            } else {
                *out++ = *in++;
            }
        }
    }
}

#endif
