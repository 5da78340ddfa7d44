#include "hook/cost.h"

#include "base/clock.h"
#include "base/state.h"
#include "hook/record.h"
#include "hook/ring.h"
#include "hook/state.h"
#include "hook/thread.h"

enum { CALLS = 250, ROUNDS = 12, COUNTERS = 16 };

static uint64_t *scratch_counters;

static void read_clock(void)
{
    nxp_clock_now();
}

/* The instructions of an entry site's counter, many times over, so that the call of this function
 * adds little. */
static void count_calls(void)
{
#pragma clang loop unroll(full)
    for (size_t i = 0; i < COUNTERS; i++) {
        uint64_t *counters = *(uint64_t *volatile *)&scratch_counters;

        if (counters)
            __asm__ volatile("incq %0" : "+m"(counters[i]));
    }
}

/* The best round, because any one can be interrupted. */
static uint32_t measure(nxp_thread *thread, void (*function)(void))
{
    uint64_t best = UINT32_MAX / 1000;

    for (int round = 0; round < ROUNDS; round++) {
        thread->position = 0;
        nxp_ring_open(thread);
        uint64_t start = nxp_clock_now();
        for (int call = 0; call < CALLS; call++)
            function();
        best = nxp_min(best, nxp_clock_now() - start);
    }
    return (uint32_t)(best * 1000 / CALLS);
}

void nxp_cost_measure(const nxp_hooks *hooks)
{
    const _Atomic int64_t open_gate = nxp_threads_gate_value();
    nxp_cost *cost = &nxp_hook_state->cost;
    static nxp_thread thread; /* too large for the stack */

    nxp_zero(&thread, sizeof thread);
    thread.ring = (uint8_t *)nxp_base_state->scratch;
    thread.granted = thread.ring_size = sizeof nxp_base_state->scratch;
    thread.stack_base = nxp_stack_base();
    nxp_thread_set_current(&thread);
    nxp_gate = &open_gate;
    cost->clock_milliticks = measure(&thread, read_clock);
    cost->hook_milliticks = measure(&thread, (void (*)(void))hooks->timing);
    scratch_counters = (uint64_t *)nxp_base_state->scratch;
    if (nxp_may_count())
        cost->count_milliticks = measure(&thread, count_calls) / COUNTERS;
    nxp_gate = &nxp_closed_gate;
    nxp_thread_set_current(NULL);
}
