/* A game for the tests. Right moves the hero, A saves, and the backdrop shows the save. */
#define SRAM AT8(0x0E000000)

volatile struct {
    short x;
    unsigned char hp;
} hero = {-10, 200};
volatile unsigned ticks;
volatile unsigned short buttons;
volatile unsigned char loaded;

static void print(const char *text, int level) {
    for (volatile char *out = (char *)0x04FFF600; *text;) *out++ = *text++;
    AT16(0x04FFF700) = 0x100 | level;
}

int main(void) {
    DISPCNT = 0;
    AT16(0x04FFF780) = 0xC0DE;
    if (AT16(0x04FFF780) == 0x1DEA) print("ready", 3);
    loaded = SRAM;
    for (;;) {
        unsigned short before = buttons;
        buttons = ~KEYINPUT & 0x3FF;
        unsigned short pressed = buttons & ~before;
        if (buttons & 0x10) hero.x += STEP;
        if (pressed & 1) SRAM += 16, print("saved \033[2J", 3);
        if (pressed & 2) print("out of cheese", 0);
        PALETTE[0] = (SRAM >> 3) | (hero.x & 31) << 5;
        ticks++;
        while (VCOUNT == 160) {}
        while (VCOUNT != 160) {}
    }
}
