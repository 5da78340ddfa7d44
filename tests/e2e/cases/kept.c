/* A game loop whose trace stays in memory, beside an idle thread and a suspended fiber. */
#include "case_win32.h"

static HANDLE release;
static LONG idling;
static void *own_fiber, *other_fiber;

LEAF(forgotten)
LEAF(leaf)
LEAF(latest)

KEPT static DWORD WINAPI idle(void *unused)
{
    (void)unused;
    count_up(&idling);
    WaitForSingleObject(release, INFINITE);
    latest();
    return 0;
}

KEPT static void WINAPI job(void *unused)
{
    (void)unused;
    SwitchToFiber(own_fiber);
    latest();
    SwitchToFiber(own_fiber);
}

KEPT static void update(DWORD wait_ms)
{
    REPEAT (1000)
        leaf();
    Sleep(wait_ms);
    TOUCH();
}

HIDDEN static void play(DWORD least_ms, int least_frames)
{
    for (ULONGLONG start = GetTickCount64();
         least_frames-- > 0 || GetTickCount64() - start < least_ms;)
        update(least_ms ? 2 : 0);
}

HIDDEN static LONG WINAPI end_quietly(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    return EXCEPTION_EXECUTE_HANDLER;
}

KEPT static void game(int argc, char **argv)
{
    HANDLE thread = start_thread(idle, NULL);

    forgotten();
    await_count(&idling, 1);
    SwitchToFiber(other_fiber);
    if (RUN_IS("short_of_memory")) {
        play(0, 10000);
        REQUIRE_PROFILED(read_counters().memory_bytes < 12 << 20);
    } else {
        play(RUN_IS("young") || RUN_IS("no_snapshot") ? 0 : 1500, 100);
    }
    SwitchToFiber(other_fiber);
    SetEvent(release);
    join_thread(thread);
    REQUIRE(read_counters().bytes == 0);
    if (RUN_IS("crash"))
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (RUN_IS("stopped"))
        nxp_stop();
    if (!RUN_IS("no_snapshot"))
        REQUIRE_PROFILED(nxp_snapshot());
    if (RUN_IS("young"))
        REQUIRE_PROFILED(nxp_snapshot());
    TOUCH();
}

HIDDEN int main(int argc, char **argv)
{
    release = CreateEventW(NULL, TRUE, FALSE, NULL);
    own_fiber = ConvertThreadToFiber(NULL);
    other_fiber = CreateFiber(0, job, NULL);
    SetUnhandledExceptionFilter(end_quietly);
    game(argc, argv);
    return 0;
}
