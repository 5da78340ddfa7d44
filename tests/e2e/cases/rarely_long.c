/* Two procedures whose calls are short, but for one that lifts their average. */
#include "case_win32.h"

KEPT static void dense(DWORD wait_ms)
{
    if (wait_ms)
        Sleep(wait_ms);
    TOUCH();
}

KEPT static void sparse(DWORD wait_ms)
{
    if (wait_ms)
        Sleep(wait_ms);
    TOUCH();
}

HIDDEN int main(void)
{
    dense(300);
    REPEAT (100000)
        dense(0);
    sparse(300);
    REPEAT (5) {
        REPEAT (100)
            sparse(0);
        Sleep(20);
    }
    return 0;
}
