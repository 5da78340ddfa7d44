/* A waker's wait is the next link if it fills most of the time for which that waker was awaited. */
#include "analysis/waits/chain.h"

static const thread_wait *wait_filling(const path_leg *leg)
{
    int64_t half_ns = (leg->to_ns - leg->from_ns) / 2;
    size_t index = schedule_wait_after(leg->thread, leg->from_ns + half_ns);
    const thread_wait *wait =
        index < leg->thread->waits.count ? &leg->thread->waits.items[index] : NULL;

    return wait && wait_ns_within(wait, leg->from_ns, leg->to_ns) > half_ns ? wait : NULL;
}

static void find_activity(const run_schedule *schedule, const path_leg *leg, wait_chain *chain)
{
    time_tally tally = {0};

    tally_legs(schedule, leg, 1, &tally);
    FOR_EACH (const tally_row, row, &tally) {
        for (thread_state state = 0; state < STATE_COUNT; state++) {
            int64_t queued_ns =
                state == STATE_RUNNING && row->ns[state] ? row->ns[STATE_QUEUED] : 0;

            if (row->ns[state] + queued_ns <= chain->ns)
                continue;
            chain->procedure = row->procedure;
            chain->state = state;
            chain->ns = row->ns[state] + queued_ns;
            chain->queued_ns = queued_ns;
        }
    }
    ARRAY_FREE(&tally);
}

void chain_follow(const run_schedule *schedule, chain_link first, wait_chain *chain)
{
    path_leg leg = {first.thread, first.wait->start_ns, first.wait->end_ns};

    for (const thread_wait *wait = first.wait; wait && chain->count < CHAIN_LINKS;
         wait = wait_filling(&leg)) {
        chain->links[chain->count++] = (chain_link){leg.thread, wait};
        if (!wait->waker)
            return;
        leg = (path_leg){wait->waker, ns_max(leg.from_ns, wait->start_ns),
                         ns_min(leg.to_ns, wait->wake_ns)};
        if (leg.from_ns >= leg.to_ns)
            return;
    }
    find_activity(schedule, &leg, chain);
}
