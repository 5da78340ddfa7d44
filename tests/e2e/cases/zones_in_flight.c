/* Zones that began before anything that flight mode still holds. */
#include "case.h"

LEAF(leaf)

KEPT static void frame(void)
{
    NXP_ZONE("physics");
    {
        NXP_ZONE("over by then");
        leaf();
    }
    REPEAT (1000000)
        leaf();
    nxp_snapshot();
}

int main(void)
{
    NXP_ZONE("level");
    frame();
    return 0;
}
