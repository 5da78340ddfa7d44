/* The stack machine: what each event of a block does to the time and to a fiber's frames.
 *
 * The import and the reader of packed blocks both run it, and a window of time follows the latter.
 * They differ in what they know of earlier frames, and in what they make of a call.
 *
 * A fiber stands for any stack, and can move between threads. Its clock runs only while its frames
 * do, so a duration is a difference of that clock, and stalls and suspended time are in none. */
#ifndef REPLAY_MACHINE_H
#define REPLAY_MACHINE_H

#include "ingest/calls/row.h"
#include "support/map.h"

typedef struct stack_node stack_node;
typedef struct replay_thread replay_thread;

typedef struct {
    uint64_t start_time; /* on the trace's clock */
    uint64_t entered;    /* on the fiber's */
    uint64_t child_ticks;
    /* FRAME_INHERITED, plus in the import twice the number of the block that pushed it. So one
     * comparison finds the usual frame. */
    uint64_t origin;
    union {
        struct { /* with a ledger */
            stack_node *node;
            uint64_t child_calls;
            /* What completed calls above it have added to its procedure's once_ticks, and its
             * edge's. */
            uint64_t nested_ticks, edge_nested_ticks;
        };
        struct { /* without one */
            int64_t stack_id;
            uint32_t entry;
        };
    };
} call_frame;

enum { FRAME_INHERITED = 1 };

typedef struct {
    call_frame *top; /* frames[0] stands for what is below, so every call has a frame under it */
    call_frame *frames, *last;
    uint64_t clock;
    uint64_t depth_below; /* the frames that it lacks, when a packed block is read alone */
    uint32_t id;

    /* The rest is for a ledger. */
    uint64_t last_time;    /* when it was last seen running, on the trace's clock; 0 if not known */
    replay_thread *runner; /* NULL while it is suspended */
    int64_t thread_id;     /* the thread that last made a call on it */
    uint32_t source_thread_id;
    /* The stack as it was when a node was last made, and its topmost node by procedure and edge. */
    ARRAY_OF(stack_node *) lineage;
    pointer_map by_procedure, by_edge;
} replay_fiber;

/* What is left to do for an event, once its time has passed. */
typedef enum {
    STEP_NONE,
    STEP_PUSH,
    STEP_POP,
    STEP_UNMATCHED, /* the event's procedure returned, and is not on top */
    STEP_SWITCH,    /* to the event's fiber */
    STEP_DROP,      /* the frames of the event's fiber */
    STEP_INVALID,
} machine_step;

static inline size_t fiber_depth(const replay_fiber *fiber)
{
    return (size_t)(fiber->top - fiber->frames);
}

/* `root` is the node of the empty stack, or NULL without a ledger. */
static inline replay_fiber *fiber_new(stack_node *root, uint32_t id)
{
    enum { FIRST_FRAMES = 8 };
    replay_fiber *fiber = memory_alloc(1, sizeof *fiber);

    fiber->id = id;
    fiber->top = fiber->frames = memory_alloc(FIRST_FRAMES + 1, sizeof *fiber->frames);
    fiber->last = fiber->frames + FIRST_FRAMES;
    fiber->top->node = root;
    return fiber;
}

/* Takes a `replay_fiber *`, or NULL. */
static inline void fiber_free(void *fiber)
{
    replay_fiber *self = fiber;

    if (!self)
        return;
    ARRAY_FREE(&self->lineage);
    map_free(&self->by_procedure, NULL);
    map_free(&self->by_edge, NULL);
    free(self->frames);
    free(self);
}

/* Makes room for more frames, up to `most` in all. */
static inline void fiber_grow(replay_fiber *fiber, size_t most)
{
    size_t depth = fiber_depth(fiber), room = depth * 2 < most ? depth * 2 : most;

    fiber->frames = memory_resize(fiber->frames, room + 1, sizeof *fiber->frames);
    fiber->top = fiber->frames + depth;
    fiber->last = fiber->frames + room;
}

static ALWAYS_INLINE void machine_run(replay_fiber *fiber, uint64_t *time, uint64_t ticks)
{
    *time += ticks;
    fiber->clock += ticks;
}

/* Lets the event's time pass. `top` is the procedure of the top frame, or 0 if there is none.
 *
 * For speed, a client may take an entry, or an exit with id 0, straight to machine_run. */
static ALWAYS_INLINE machine_step machine_advance(replay_fiber *fiber, uint64_t *time,
                                                  nxp_event event, uint32_t top)
{
    switch (event.kind) {
    case NXP_EVENT_ENTER:
    case NXP_EVENT_INHERIT:
        machine_run(fiber, time, event.value);
        return entry_procedure(event.id) ? STEP_PUSH : STEP_INVALID;
    case NXP_EVENT_EXIT:
    case NXP_EVENT_UNWIND:
    case NXP_EVENT_ORPHAN:
        machine_run(fiber, time, event.value);
        break;
    case NXP_EVENT_ABANDON:
        *time += event.value;
        break;
    case NXP_EVENT_TIME:
    case NXP_EVENT_OLD_LOOP_FRAME:
    case NXP_EVENT_OLD_MARK:
    case NXP_EVENT_PAYLOAD:
        machine_run(fiber, time, event.value);
        return STEP_NONE;
    case NXP_EVENT_STALL:
    case NXP_EVENT_SWITCH:
        *time += event.value;
        return event.kind == NXP_EVENT_SWITCH ? STEP_SWITCH : STEP_NONE;
    case NXP_EVENT_END_STACK:
    case NXP_EVENT_DROP_STACK:
        return STEP_DROP;
    case NXP_EVENT_COUNT:
        return event.id ? STEP_NONE : STEP_INVALID;
    case NXP_EVENT_BACKWARD:
        *time -= event.value < *time ? event.value : *time;
        return STEP_NONE;
    default:
        return STEP_INVALID;
    }
    if (event.kind != NXP_EVENT_ORPHAN && top && (!event.id || event.id == top))
        return STEP_POP;
    return event.id ? STEP_UNMATCHED : STEP_INVALID;
}

/* Pushes a frame, whose last part is the caller's to fill. There must be room. */
static ALWAYS_INLINE call_frame *machine_push(replay_fiber *fiber, uint64_t time, uint64_t origin)
{
    call_frame *frame = ++fiber->top;

    frame->start_time = time;
    frame->entered = fiber->clock;
    frame->child_ticks = 0;
    frame->origin = origin;
    return frame;
}

/* What was measured of the top frame, if it ends now. */
static ALWAYS_INLINE call_span machine_span(const replay_fiber *fiber, uint64_t time)
{
    const call_frame *frame = fiber->top;
    uint64_t ticks = fiber->clock - frame->entered;

    return (call_span){frame->start_time, time, ticks, ticks - frame->child_ticks,
                       frame->origin & FRAME_INHERITED};
}

/* Takes off the top frame, which is `frame` and lasted for `ticks`. */
static ALWAYS_INLINE void machine_pop(replay_fiber *fiber, call_frame *frame, uint64_t ticks)
{
    frame[-1].child_ticks += ticks;
    fiber->top = frame - 1;
}

#endif
