/* Plays a ROM on mGBA's whole core, with its default settings and its own stand-in for the BIOS. */

#include <mgba/flags.h> /* first: it decides the layout of the structures below */

#include <mgba/core/blip_buf.h>
#include <mgba/core/core.h>
#include <mgba/core/log.h>

static color_t pixels[240 * 160];
static struct mCore *core;

static void ignore(struct mLogger *logger, int category, enum mLogLevel level, const char *format,
                   va_list arguments) {}

/* Switch on with a ROM and a blank save. Returns whether mGBA took it. */
int start(const char *path) {
    static struct mLogger quiet = {.log = ignore};
    mLogSetDefaultLogger(&quiet);
    if (core)
        core->deinit(core);
    core = mCoreFind(path);
    if (!core || !core->init(core) || !mCoreLoadFile(core, path))
        return 0;
    mCoreInitConfig(core, NULL);
    core->setVideoBuffer(core, pixels, 240);
    core->reset(core);
    return 1;
}

/* Run so many frames with these buttons down. */
void play(int frames, int buttons) {
    core->setKeys(core, buttons);
    while (frames--)
        core->runFrame(core);
}

/* Play, and keep the sound as pairs of samples at `rate`. Returns how many, at most `room`. */
int record(int frames, int buttons, int rate, short *samples, int room) {
    int count = 0;
    for (int side = 0; side < 2; side++)
        blip_set_rates(core->getAudioChannel(core, side), core->frequency(core), rate);
    while (frames--) {
        play(1, buttons);
        int read = 0;
        for (int side = 0; side < 2; side++)
            read = blip_read_samples(core->getAudioChannel(core, side), samples + 2 * count + side,
                                     room - count, 1);
        count += read;
    }
    return count;
}
