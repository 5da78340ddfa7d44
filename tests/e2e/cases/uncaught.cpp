// An MSVC-ABI exception that nothing catches, after one that is caught.
#include "case_win32.h"

LEAF(leaf)

// Like the filter of Microsoft's C runtime, it ends the process where no hook sees it.
HIDDEN static LONG WINAPI fail_fast(EXCEPTION_POINTERS *)
{
    return TerminateProcess(GetCurrentProcess(), 9);
}

KEPT static void thrower()
{
    REPEAT (10)
        leaf();
    throw 1;
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    SetUnhandledExceptionFilter(fail_fast);
    try {
        thrower();
    } catch (int) { // NOLINT(bugprone-empty-catch)
    }
    if (!RUN_IS("caught"))
        thrower();
    return 0;
}
