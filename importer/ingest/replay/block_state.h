/* One format 3 block as it is replayed: events.c has the usual events, and rare_events.c the rest.
 *
 * A call's inclusive time is the ticks on its fiber's clock, and its self time is what its callees
 * leave of that. So self times always add up to the root's inclusive time. */
#ifndef REPLAY_BLOCK_STATE_H
#define REPLAY_BLOCK_STATE_H

#include "ingest/replay/call.h"

#define RARELY(condition) __builtin_expect((condition), 0)

typedef struct {
    trace_replay *replay;
    replay_thread *thread;
    replay_fiber *fiber;
    uint64_t time;
    uint64_t origin; /* of the frames that it enters */
    bool overlaps;   /* an earlier snapshot may have counted some of it */
    uint64_t backward_ticks;
    uint32_t event_index;
    nxp_payload payload; /* of the event, if that is NXP_EVENT_PAYLOAD */
    call_row row;
    /* The fiber as this thread took it up. */
    size_t taken_depth;
    uint64_t taken_clock;
} block_state;

/* Any event at all. Returns false if it makes no sense. */
bool block_apply(block_state *block, nxp_event event);
void block_take_fiber(block_state *block, uint32_t id);
/* Books what the thread has done to its fiber from when it took it up until `time`. */
void block_settle_fiber(block_state *block, uint64_t time);
/* Makes the row of the top frame, which has just ended, for the sink and the slowest calls. */
void block_write_call(block_state *block, nxp_event_kind kind, bool slow);

static inline issue_place block_place(const block_state *block)
{
    return (issue_place){block->thread->source_id, block->row.block_sequence, block->event_index};
}

/* Adds the top frame, which has just ended, to the totals. */
static ALWAYS_INLINE void block_count_call(block_state *block, nxp_event_kind kind, bool timed)
{
    trace_replay *replay = block->replay;
    const call_frame *frame = block->fiber->top;
    stack_node *node = frame->node;
    uint64_t ticks = block->fiber->clock - frame->entered;
    call_totals *totals = ledger_totals(&replay->ledger, node, block->thread->id);
    bool slow = false;

    if (timed) {
        slow = ledger_add_duration(&replay->ledger, node, totals, ticks);
    } else {
        totals->untimed_returns++;
        totals->partial_ticks += ticks;
    }
    totals->unwind_returns += kind != NXP_EVENT_EXIT;
    fiber_add_times(frame, ticks, totals);
    call_list_procedure(replay, node->procedure);
    if (slow || replay->sink->add_call)
        block_write_call(block, kind, slow);
    replay->call_number++;
}

#endif
