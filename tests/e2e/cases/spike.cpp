// Frames of which some are slow, for NEXUS_PROFILE_SPIKE.
#include "case_clock.h"

HIDDEN static void patch_imports(void)
{
    patch_clock();
}

namespace
{
struct World {
    KEPT void update(int seconds)
    {
        move_clock(seconds);
        TOUCH();
    }
};

KEPT void update_sound()
{
    move_clock(350);
    TOUCH();
}
} // namespace

HIDDEN int main(int argc, char **argv)
{
    World world;

    REPEAT (5)
        world.update(0);
    if (RUN_IS("calm")) {
        update_sound();
        world.update(150);
    }
    if (RUN_IS("one") || RUN_IS("many"))
        world.update(350);
#ifdef NXP_PROFILE
    while ((RUN_IS("one") || RUN_IS("many")) && read_counters().captures == 0)
        Sleep(1);
    nxp_flush(); // waits until that file is whole
#endif
    REPEAT (RUN_IS("many") ? 3 : 0)
        world.update(350);
    return 0;
}
