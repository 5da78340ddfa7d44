/* The abrupt ways out of a process, taken two frames deep, with another thread idle. */
#include "case_win32.h"

#include <assert.h>
#include <stdlib.h>

static int *volatile nowhere;
static LONG idling;

LEAF(leaf)

KEPT static DWORD WINAPI idle(void *unused)
{
    (void)unused;
    REPEAT (3)
        leaf();
    count_up(&idling);
    Sleep(INFINITE);
    return 0;
}

/* Windows raises an overflow with some pages to spare. Wine leaves too little for any handler to
 * start, so this touches the last pages ahead of the stack pointer, as a large frame's probe does.
 */
HIDDEN static void probe_near_the_end(void)
{
    ULONG_PTR low, high, here = (ULONG_PTR)__builtin_frame_address(0);

    GetCurrentThreadStackLimits(&low, &high);
    if (here - low < 20 * 1024)
        for (;; here -= 4096)
            (void)*(volatile char *)here;
}

KEPT static void overflow(void)
{
    probe_near_the_end();
    if (!nowhere)
        overflow();
    TOUCH();
}

HIDDEN static LONG WINAPI own_filter(EXCEPTION_POINTERS *exception)
{
    DWORD written;

    REQUIRE(exception->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION);
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "reported\n", 9, &written, NULL);
    return EXCEPTION_EXECUTE_HANDLER;
}

/* No hook sees this coming, as with a kill from outside. It comes once the writer has taken the
 * 1,003 calls and 3 entries, and has then written of its own accord. */
HIDDEN static void get_killed(void)
{
#ifdef NXP_PROFILE
    while (read_counters().events < 2 * 1003 + 3)
        Sleep(1);
    for (unsigned long long bytes = read_counters().bytes; read_counters().bytes == bytes; Sleep(1))
        nxp_mark("something to write");
#endif
    TerminateProcess(GetCurrentProcess(), 12);
}

KEPT static void inner(int argc, char **argv)
{
    REPEAT (1000)
        leaf();
    if (RUN_IS("abort"))
        abort();
    assert(!RUN_IS("assertion"));
    if (RUN_IS("stack_overflow"))
        overflow();
    if (RUN_IS("terminate"))
        TerminateProcess(GetCurrentProcess(), 11);
    if (RUN_IS("killed"))
        get_killed();
    if (RUN_IS("own_filter"))
        REQUIRE(SetUnhandledExceptionFilter(own_filter) != own_filter);
    *nowhere = 1;
}

int main(int argc, char **argv)
{
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    start_thread(idle, NULL);
    await_count(&idling, 1);
    inner(argc, argv);
    return 1;
}
