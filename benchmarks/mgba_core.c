/* Plays a ROM on mGBA's whole core, with its default settings and its own stand-in for the BIOS. */

#include <mgba/flags.h> /* first: it decides the layout of the structures below */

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
