/* Zones within and around __try. */
/* lint-flags: -fms-extensions */
#include "case_win32.h"

LEAF(leaf)

KEPT static void raises(int really)
{
    NXP_ZONE("raised from");
    if (really)
        RaiseException(0xE0000001, 0, 0, NULL);
}

KEPT static void handles(int really)
{
    NXP_ZONE("around try");
    __try {
        NXP_ZONE("within try");
        raises(really);
    } __except (EXCEPTION_EXECUTE_HANDLER) {
        NXP_ZONE("within except");
        leaf();
    }
    leaf();
}

int main(int argc, char **argv)
{
    (void)argv;
    handles(argc - 1);
    handles(argc);
    return 0;
}
