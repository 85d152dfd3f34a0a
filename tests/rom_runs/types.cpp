// Variables of every shape that an expectation can name.
enum class State : signed char { idle, dead = -2 };
struct Fixed { int raw; };
struct Body { short x; };
struct Enemy : Body {
    State state;
    int drift : 5;
    unsigned lives : 6;
    Fixed speed;
    Enemy *target;
    union { unsigned char ammo; };
};

namespace game {
Enemy enemies[2] = {{{1}, State::idle, 0, 0, {0}, &enemies[1], {0}}, {{-7}, State::dead, -3, 41, {4096}, nullptr, {9}}};
int score = -5;
}
namespace menu { int score = 6; }
namespace { volatile unsigned char hidden = 250; }
unsigned short grid[2][3] = {{1, 2, 3}, {4, 5, 65535}};
char name[8] = "Ada";
float gravity = 9.81f;
bool paused = true;
long long big = -(1LL << 40);
signed char i = -1;
extern const int limit = 99;

namespace game {
__attribute__((noinline)) int count(int step) {
    static volatile int calls = 30;
    return calls + step + hidden;
}
}

extern "C" int main() {
    const void *volatile kept[] = {game::enemies, &game::score, &menu::score, grid, name, &gravity, &paused, &big, &i, &limit};
    for (;;) kept[game::count(*(volatile char *)kept) & 7] = kept[0];
}
