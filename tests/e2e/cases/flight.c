/* Flight mode: nothing is written until a snapshot or a crash, and then the latest calls are. */
#include "case_win32.h"

static volatile BOOL stopping;
static LONG busy;

LEAF(forgotten)
LEAF(leaf)

KEPT static void slow_frame(void)
{
    Sleep(20);
    leaf();
    TOUCH();
}

KEPT static void crash(void)
{
    RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    TOUCH();
}

KEPT static void step(void)
{
    REPEAT (3)
        leaf();
}

HIDDEN static DWORD WINAPI spinner(void *unused)
{
    (void)unused;
    step();
    count_up(&busy);
    while (!stopping)
        step();
    return 0;
}

HIDDEN static void snapshots_under_load(void)
{
    HANDLE threads[4];

    for (int i = 0; i < 4; i++)
        threads[i] = start_thread(spinner, NULL);
    await_count(&busy, 4);
    REPEAT (10) {
        Sleep(5);
        REQUIRE_PROFILED(nxp_snapshot());
    }
    stopping = TRUE;
    for (int i = 0; i < 4; i++)
        join_thread(threads[i]);
}

static void *own_fiber, *other_fiber;

HIDDEN static void WINAPI fill_the_memory(void *unused)
{
    (void)unused;
    REPEAT (1000000)
        leaf();
    SwitchToFiber(own_fiber);
}

/* Its frame is larger than those of the calls before it, and it moves the stack pointer. */
KEPT static void physics(int calls)
{
    volatile char *room = __builtin_alloca(256 + calls % 7);

    room[0] = 0;
    if (other_fiber && calls > 1000) {
        SwitchToFiber(other_fiber);
        calls = 1000;
    }
    REPEAT (calls)
        leaf();
}

KEPT static void frame(int number)
{
    step();
    physics(number == 50 ? 1000000 : 1000);
    TOUCH();
}

KEPT static void game(void)
{
    for (int number = 0; number <= 50; number++)
        frame(number);
    REQUIRE_PROFILED(nxp_snapshot());
    TOUCH();
}

HIDDEN static LONG WINAPI end_quietly(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    return EXCEPTION_EXECUTE_HANDLER;
}

HIDDEN int main(int argc, char **argv)
{
    if (RUN_IS("under_load")) {
        snapshots_under_load();
        return 0;
    }
    if (RUN_IS("deep_in_a_fiber")) {
        own_fiber = ConvertThreadToFiber(NULL);
        other_fiber = CreateFiber(0, fill_the_memory, NULL);
    }
    if (RUN_IS("long_frame") || RUN_IS("deep_in_a_fiber")) {
        game();
        return 0;
    }
    if (RUN_IS("two_snapshots")) {
        REPEAT (100)
            leaf();
        REPEAT (2)
            REQUIRE_PROFILED(nxp_snapshot());
        return 0;
    }
    forgotten();
    REPEAT (1000000)
        leaf();
    slow_frame();
    if (RUN_IS("snapshot")) {
        REQUIRE(read_counters().bytes == 0);
        REQUIRE_PROFILED(nxp_snapshot());
    }
    if (RUN_IS("full_mode"))
        REQUIRE(!nxp_snapshot());
    SetUnhandledExceptionFilter(end_quietly);
    if (RUN_IS("crash"))
        crash();
    return 0;
}
