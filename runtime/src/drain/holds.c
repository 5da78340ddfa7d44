#include "drain/holds.h"

#include "base/state.h"
#include "drain/batch.h"
#include "hook/raw.h"

static uint64_t middle_of(const nxp_hold *hold)
{
    return hold->start + (hold->end - hold->start) / 2;
}

static uint64_t time_at(const nxp_raw *slot)
{
    while (nxp_raw_kind_of(slot) == NXP_RAW_DATA)
        slot--;
    return slot->time;
}

/* Skips only holds from before the last committed event, so next_hold needs no journal. */
static bool find_next(nxp_thread *thread, nxp_hold *hold)
{
    const nxp_beacon *beacon = nxp_base_state->beacon;
    uint64_t count = beacon->hold_count;

    if (count - thread->next_hold > NXP_BEACON_HOLDS)
        thread->next_hold = count - nxp_min(count, NXP_BEACON_HOLDS);
    for (; thread->next_hold < count; thread->next_hold++) {
        *hold = beacon->holds[thread->next_hold % NXP_BEACON_HOLDS];
        if (hold->system_thread_id == thread->system_id && hold->end > hold->start &&
            middle_of(hold) >= thread->track.time)
            return true;
    }
    return false;
}

const nxp_raw *nxp_holds_limit(nxp_batch *batch, const nxp_raw *first, const nxp_raw *end)
{
    nxp_hold hold;

    if (!find_next(batch->thread, &hold))
        return end;
    if (first->time <= middle_of(&hold)) {
        const nxp_raw *before = first;

        for (ptrdiff_t count = end - first; count > 1; count -= count / 2) {
            if (time_at(before + count / 2) <= middle_of(&hold))
                before += count / 2;
        }
        return before + 1;
    }
    if (nxp_raw_kind_of(first) == NXP_RAW_RESUME)
        return first + 1; /* the whole gap is a stall already */
    nxp_batch_emit_at(batch, NXP_EVENT_TIME, 0,
                      hold.start > batch->time ? hold.start : batch->time);
    nxp_batch_emit_at(batch, NXP_EVENT_STALL, 0, nxp_min(hold.end, first->time));
    return first;
}
