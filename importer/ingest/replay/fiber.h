/* The machine's frames where there is a ledger, from which each borrows the node of its stack. */
#ifndef REPLAY_FIBER_H
#define REPLAY_FIBER_H

#include "ingest/replay/ledger.h"

/* The slow paths of fiber_push. */
stack_node *fiber_new_child(replay_fiber *fiber, call_ledger *ledger, uint32_t entry);
bool fiber_make_room(replay_fiber *fiber, trace_store *store);

/* `entry` is as in stack_key. Fails the store past LIMIT_DEPTH. */
static inline bool fiber_push(replay_fiber *fiber, call_ledger *ledger, uint32_t entry,
                              uint64_t time, uint64_t origin)
{
    stack_node *node = ledger_child(ledger, fiber->top->node, entry);

    if (__builtin_expect(!node, 0))
        node = fiber_new_child(fiber, ledger, entry);
    if (__builtin_expect(fiber->top == fiber->last, 0) && !fiber_make_room(fiber, ledger->store))
        return false;
    fiber->top->child_calls++;

    call_frame *frame = machine_push(fiber, time, origin);

    frame->node = node;
    frame->child_calls = frame->nested_ticks = frame->edge_nested_ticks = 0;
    return true;
}

/* fiber_pop, for a caller that has these at hand. */
static inline void fiber_pop_known(replay_fiber *fiber, call_frame *frame, const stack_node *node,
                                   uint64_t ticks)
{
    /* With no recursion these two add to the dead frame itself, which saves a branch. */
    (frame - node->recursion)->nested_ticks += ticks;
    (frame - node->edge_recursion)->edge_nested_ticks += ticks;
    machine_pop(fiber, frame, ticks);
}

/* Adds the top frame, which has just ended, to totals that already have its duration. */
static ALWAYS_INLINE void fiber_add_times(const call_frame *frame, uint64_t ticks,
                                          call_totals *totals)
{
    totals->self_ticks += ticks - frame->child_ticks;
    totals->child_calls += frame->child_calls;
    totals->once_ticks += ticks - frame->nested_ticks;
    totals->edge_once_ticks += ticks - frame->edge_nested_ticks;
}

/* Takes the top frame off, and passes its time to those below. */
static inline void fiber_pop(replay_fiber *fiber)
{
    fiber_pop_known(fiber, fiber->top, fiber->top->node, fiber->clock - fiber->top->entered);
}

/* Stores its frames as open ones, and leaves it empty. */
void fiber_drop(replay_fiber *fiber, trace_store *store, open_reason reason);

#endif
