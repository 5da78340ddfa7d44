#include "hook/cost.h"

#include "base/clock.h"
#include "base/state.h"
#include "hook/record.h"
#include "hook/ring.h"
#include "hook/state.h"
#include "hook/tally.h"
#include "hook/thread.h"

enum { CALLS = 250, ROUNDS = 12 };

static void read_clock(void)
{
    nxp_clock_now();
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
    nxp_thread thread;

    nxp_zero(&thread, sizeof thread);
    thread.ring = (uint8_t *)nxp_base_state->scratch;
    thread.granted = thread.ring_size = sizeof nxp_base_state->scratch;
    thread.stack_base = nxp_stack_base();
    nxp_thread_set_current(&thread);
    nxp_gate = &open_gate;
    cost->clock_milliticks = measure(&thread, read_clock);
    cost->hook_milliticks = measure(&thread, (void (*)(void))hooks->timing);
    if (nxp_base_state->settings.mode == NXP_MODE_AUTO && nxp_tally_give(&thread))
        cost->count_milliticks = measure(&thread, (void (*)(void))hooks->counting);
    nxp_tally_free(&thread);
    nxp_gate = &nxp_closed_gate;
    nxp_thread_set_current(NULL);
}
