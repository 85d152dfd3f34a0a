/* Runs a ROM in libmgba, with no BIOS, and writes each frame's pixels to standard output. */

#include <mgba/flags.h> /* first: it decides the layout of the structures below */

#include <mgba/core/core.h>
#include <mgba/core/log.h>

static color_t pixels[240 * 160];

static void ignore(struct mLogger *logger, int category, enum mLogLevel level, const char *format,
                   va_list arguments) {}

/* The arguments are the ROM, and then the buttons to hold in each frame. */
int main(int count, char **arguments) {
    static struct mLogger quiet = {.log = ignore};
    mLogSetDefaultLogger(&quiet);
    struct mCore *core = mCoreFind(arguments[1]);
    if (!core || !core->init(core) || !mCoreLoadFile(core, arguments[1]))
        return 1;
    mCoreInitConfig(core, NULL);
    core->setVideoBuffer(core, pixels, 240);
    core->reset(core);
    for (int frame = 2; frame < count; frame++) {
        core->setKeys(core, atoi(arguments[frame]));
        core->runFrame(core);
        fwrite(pixels, sizeof pixels, 1, stdout);
    }
    return 0;
}
