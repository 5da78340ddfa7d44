/* Tiny procedures that become hot on four threads, among exceptions and recursion. One of them is
 * meanwhile open on a fifth thread and on a suspended fiber.
 *
 * A second argument is a digit: between its rounds, each thread waits until so many are counted. */
#include "case_win32.h"

enum { THREADS = 4, ROUNDS = 2, CALLS = 100000, THROW_EVERY = 2000 };

static LONG held, finished;
static void *main_fiber;
static unsigned procedures_to_await;

LEAF(tiny)
LEAF(cleaned)
LEAF(caught)
LEAF(afterwards)

struct guard {
    guard() = default;
    guard(const guard &) = delete;
    guard &operator=(const guard &) = delete;
    __attribute__((always_inline)) ~guard()
    {
        cleaned();
    }
};

KEPT static void may_throw(int number)
{
    if (number % THROW_EVERY == 0)
        throw number;
    tiny();
    TOUCH();
}

KEPT static void guarded(int number)
{
    const guard guard;

    may_throw(number);
}

KEPT static void descend(int left)
{
    if (left > 1)
        descend(left - 1);
    TOUCH();
}

KEPT static void mostly_quick(void (*delay)(void))
{
    if (delay)
        delay();
    TOUCH();
}

KEPT static DWORD WINAPI worker(void *)
{
    REPEAT (ROUNDS) {
        for (int number = 1; number <= CALLS; number++) {
            try {
                guarded(number);
            } catch (int) {
                caught();
            }
            descend(3);
            mostly_quick(nullptr);
        }
        await_counted_procedures(procedures_to_await);
    }
    count_up(&finished);
    return 0;
}

HIDDEN static void await_workers(void)
{
    count_up(&held);
    await_count(&finished, THREADS);
}

HIDDEN static void suspend(void)
{
    SwitchToFiber(main_fiber);
}

KEPT static DWORD WINAPI holder(void *)
{
    mostly_quick(await_workers);
    afterwards();
    return 0;
}

KEPT static void on_fiber(void)
{
    mostly_quick(suspend);
    afterwards();
    TOUCH();
}

HIDDEN static void WINAPI fiber_main(void *)
{
    on_fiber();
    suspend();
}

HIDDEN int main(int argc, char **argv)
{
    void *fiber = CreateFiber(0, fiber_main, nullptr);

    procedures_to_await = argc > 2 ? (unsigned)(argv[2][0] - '0') : 0;
    main_fiber = ConvertThreadToFiber(nullptr);
    if (RUN_IS("fiber"))
        SwitchToFiber(fiber);
    HANDLE thread = start_thread(holder, nullptr);
    await_count(&held, 1);
    nxp_flush();
    run_threads(THREADS, worker);
    join_thread(thread);
    if (RUN_IS("fiber"))
        SwitchToFiber(fiber);
    return 0;
}
