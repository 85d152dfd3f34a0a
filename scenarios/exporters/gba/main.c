/* Shows the scene. Once you edit this file it is yours: export leaves it alone. */
#include "scene.h"

int main(void) {
    scene_start();
    for (;;) {
        bs_input(bs_buttons());
        scene_direct();
        bs_update();
        bs_wait_vblank();
        bs_commit();
    }
}
