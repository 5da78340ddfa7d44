/* Leaves abort by a jump from its handler, as test frameworks do, or exits from that handler. */
#include "case_jump.h"
#include "case_win32.h"

#include <signal.h>
#include <stdlib.h>

static jmp_buf target;
static BOOL exits_in_handler;

LEAF(leaf)

HIDDEN static void on_abort(int number)
{
    (void)number;
    if (exits_in_handler)
        // NOLINTNEXTLINE(bugprone-signal-handler): the case under test
        exit(0);
    longjmp(target, 1);
}

KEPT static void fail(void)
{
    abort();
}

KEPT static DWORD WINAPI attempt(void *unused)
{
    (void)unused;
    signal(SIGABRT, on_abort);
    if (!setjmp(target))
        fail();
    return 0;
}

HIDDEN int main(int argc, char **argv)
{
    exits_in_handler = RUN_IS("exit_in_handler");
    if (RUN_IS("without_hooks") || RUN_IS("same_code")) {
        leaf();
        RUN_IS("same_code") ? exit(3) : abort();
    }
    if (RUN_IS("other_thread"))
        join_thread(start_thread(attempt, NULL));
    else
        attempt(NULL);
    return 0;
}
