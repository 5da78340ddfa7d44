/* The open frames of one thread or fiber. A fiber can move between threads.
 *
 * Its clock runs only while its frames do, so a duration is a difference of that clock, and stalls
 * and suspended time are in none. Borrows its nodes from the ledger. */
#ifndef REPLAY_FIBER_H
#define REPLAY_FIBER_H

#include "ingest/replay/ledger.h"

typedef struct {
    stack_node *node;
    uint64_t start_time; /* on the trace's clock */
    uint64_t entered;    /* on the fiber's */
    uint64_t child_ticks, child_calls;
    /* What completed calls above it have added to its procedure's once_ticks, and its edge's. */
    uint64_t nested_ticks, edge_nested_ticks;
    /* Twice the number of the block that pushed it, plus FRAME_INHERITED. So one comparison finds
     * the usual frame. */
    uint64_t origin;
} call_frame;

enum { FRAME_INHERITED = 1 };

typedef struct replay_thread replay_thread;

typedef struct {
    call_frame *top; /* frames[0] stands for the empty stack, so every call has a frame below */
    call_frame *frames, *last;
    uint64_t clock;
    uint64_t last_time; /* when it was last seen running, on the trace's clock; 0 if not known */
    uint32_t id;
    replay_thread *runner; /* NULL while it is suspended */
    int64_t thread_id;     /* the thread that last made a call on it */
    uint32_t source_thread_id;
    /* The stack as it was when a node was last made, and its topmost node by procedure and edge. */
    ARRAY_OF(stack_node *) lineage;
    pointer_map by_procedure, by_edge;
} replay_fiber;

replay_fiber *fiber_new(call_ledger *ledger, uint32_t id);
/* Takes a `replay_fiber *`. */
void fiber_free(void *fiber);

static inline size_t fiber_depth(const replay_fiber *fiber)
{
    return (size_t)(fiber->top - fiber->frames);
}

/* The slow paths of fiber_push. */
stack_node *fiber_new_child(replay_fiber *fiber, call_ledger *ledger, uint32_t entry);
bool fiber_grow(replay_fiber *fiber, trace_store *store);

/* `entry` is as in stack_key. Fails the store past LIMIT_DEPTH. */
static inline bool fiber_push(replay_fiber *fiber, call_ledger *ledger, uint32_t entry,
                              uint64_t time, uint64_t origin)
{
    stack_node *node = ledger_child(ledger, fiber->top->node, entry);

    if (__builtin_expect(!node, 0))
        node = fiber_new_child(fiber, ledger, entry);
    if (__builtin_expect(fiber->top == fiber->last, 0) && !fiber_grow(fiber, ledger->store))
        return false;
    fiber->top->child_calls++;
    *++fiber->top =
        (call_frame){.node = node, .start_time = time, .entered = fiber->clock, .origin = origin};
    return true;
}

/* fiber_pop, for a caller that has these at hand. */
static inline void fiber_pop_known(replay_fiber *fiber, call_frame *frame, const stack_node *node,
                                   uint64_t ticks)
{
    /* With no recursion these two add to the dead frame itself, which saves a branch. */
    (frame - node->recursion)->nested_ticks += ticks;
    (frame - node->edge_recursion)->edge_nested_ticks += ticks;
    frame[-1].child_ticks += ticks;
    fiber->top = frame - 1;
}

/* Takes the top frame off, and passes its time to those below. */
static inline void fiber_pop(replay_fiber *fiber)
{
    fiber_pop_known(fiber, fiber->top, fiber->top->node, fiber->clock - fiber->top->entered);
}

/* Stores its frames as open ones, and leaves it empty. */
void fiber_drop(replay_fiber *fiber, trace_store *store, open_reason reason);

#endif
