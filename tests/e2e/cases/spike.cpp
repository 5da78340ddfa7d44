// Frames of which some are slow, for NEXUS_PROFILE_SPIKE.
#include "case_win32.h"

namespace
{
struct World {
    KEPT void update(DWORD wait_ms)
    {
        if (wait_ms)
            Sleep(wait_ms);
        TOUCH();
    }
};

KEPT void update_sound()
{
    Sleep(350);
    TOUCH();
}
} // namespace

HIDDEN int main(int argc, char **argv)
{
    World world;

    REPEAT (5)
        world.update(0);
    if (RUN_IS("calm"))
        update_sound();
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
