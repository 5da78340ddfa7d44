/* The clock steps an hour backwards in the middle of a call. */
#include "case_clock.h"

LEAF(leaf)

HIDDEN static void patch_imports(void)
{
    patch_clock();
}

KEPT static void turn_back(void)
{
    move_clock(-3600);
    TOUCH();
}

int main(void)
{
    leaf();
    turn_back();
    leaf();
    return 0;
}
