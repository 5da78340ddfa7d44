#include "threads/clocks.h"

#include <math.h>

enum { PATIENCE_MS = 500, TRIALS = 5, TRIAL_US = 200, NS_PER_FILETIME = 100 };

/* Microsoft does not say how long a cycle is. A thread that spins uses all of them, unless it is
 * preempted, so the best of a few trials tells. 0 if there is no such clock. */
static double measure_cycle(void)
{
    double best = INFINITY;

    for (int i = 0; i < TRIALS; i++) {
        uint64_t start = clock_now();
        ULONG64 before = 0, after = 0;

        if (!QueryThreadCycleTime(GetCurrentThread(), &before))
            return 0;
        while (clock_now() - start < clock_us(TRIAL_US))
            continue;
        if (QueryThreadCycleTime(GetCurrentThread(), &after) && after > before)
            best = fmin(best, (double)(clock_now() - start) / (double)(after - before));
    }
    return isinf(best) ? 0 : best;
}

static double ticks_per_cycle(void)
{
    static _Atomic double known = -1;

    if (known < 0)
        known = measure_cycle();
    return known;
}

void clocks_open(clock_source *source, HANDLE process)
{
    *source = (clock_source){ticks_per_cycle() > 0 ? CLOCKS_CYCLES
                             : proc_is_there()     ? CLOCKS_LINUX
                                                   : CLOCKS_COARSE,
                             process, .patience = 0};
}

void clocks_close(clock_source *source)
{
    proc_close_process(&source->proc);
}

bool clocks_attach(clock_source *source, sampled_thread *thread)
{
    uint64_t teb = source->kind == CLOCKS_LINUX ? thread_teb(thread) : 0;

    if (teb && proc_open_thread(&source->proc, source->process, teb, &thread->proc)) {
        source->has_any = true;
        if (!has_ended(thread->handle))
            return thread->has_clock = true;
        /* Its TEB may have gone to a new thread, and led to that one's clock. */
        proc_close_thread(&thread->proc);
        thread->proc.id = 0;
    }
    if (teb && !source->has_any && !source->patience)
        source->patience = clock_now() + clock_ms(PATIENCE_MS);
    else if (teb && !source->has_any && clock_now() > source->patience)
        source->kind = CLOCKS_COARSE;
    return thread->has_clock = source->kind != CLOCKS_LINUX;
}

static uint64_t sum_of(FILETIME kernel, FILETIME user)
{
    return clock_ns((filetime_value(kernel) + filetime_value(user)) * NS_PER_FILETIME);
}

bool clocks_read(const clock_source *source, sampled_thread *thread)
{
    thread_clock *clock = &thread->clock;
    FILETIME unused, kernel, user;
    ULONG64 before = 0, cycles = 0;

    if (source->kind == CLOCKS_LINUX)
        return proc_read_thread(&thread->proc, clock);
    if (source->kind == CLOCKS_CYCLES) {
        /* A thread that queues cannot be told from one that is blocked. */
        if (!QueryThreadCycleTime(thread->handle, &before) ||
            !QueryThreadCycleTime(thread->handle, &cycles))
            return false;
        *clock = (thread_clock){(uint64_t)((double)cycles * ticks_per_cycle()), 0, cycles,
                                .is_blocked = cycles == before};
        return true;
    }
    if (!GetThreadTimes(thread->handle, &unused, &unused, &kernel, &user))
        return false;
    *clock = (thread_clock){larger(clock->running, sum_of(kernel, user)), 0, clock->turns + 1,
                            .is_blocked = true};
    return true;
}

bool clocks_read_process(const clock_source *source, uint64_t *ticks, uint64_t *lag)
{
    ULONG64 cycles = 0;

    *lag = clock_ms(source->kind == CLOCKS_LINUX ? PROC_LAG_MS : 1);
    if (source->kind == CLOCKS_LINUX)
        return proc_read_process(&source->proc, ticks);
    if (source->kind == CLOCKS_COARSE || !QueryProcessCycleTime(source->process, &cycles))
        return false;
    *ticks = (uint64_t)((double)cycles * ticks_per_cycle());
    return true;
}
