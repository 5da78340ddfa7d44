/* Goes through a block's events as replay/events.c did, with the notes in place of its state. */
#include "ingest/calls/unpack.h"

#include "nxp_trace.h"

#include <string.h>

enum { FIRST_FRAMES = 16 };

static uint64_t read_note(block_unpacker *unpacker)
{
    uint64_t number = 0;

    if (!unpacker->damaged)
        unpacker->damaged =
            !(unpacker->notes = nxp_get_varint(unpacker->notes, unpacker->notes_end, &number));
    return number;
}

static void free_fiber(void *fiber)
{
    if (fiber)
        free(((unpacked_fiber *)fiber)->frames);
    free(fiber);
}

static void grow(unpacked_fiber *fiber)
{
    size_t depth = fiber->frames ? (size_t)(fiber->top - fiber->frames) : 0;
    size_t room = depth ? depth * 2 : FIRST_FRAMES;

    fiber->frames = memory_resize(fiber->frames, room + 1, sizeof *fiber->frames);
    fiber->top = fiber->frames + depth;
    fiber->last = fiber->frames + room;
}

static void take_fiber(block_unpacker *unpacker, uint32_t id)
{
    unpacked_fiber *fiber = unpacker->fiber;

    if (fiber && fiber->top != fiber->frames) {
        map_set(&unpacker->suspended, fiber->id, fiber);
        fiber = NULL;
    }
    if ((unpacker->fiber = map_get(&unpacker->suspended, id))) {
        map_set(&unpacker->suspended, id, NULL);
        free_fiber(fiber);
        return;
    }
    if (!fiber)
        grow(fiber = memory_alloc(1, sizeof *fiber));
    unpacker->fiber = fiber;
    fiber->id = id;
    fiber->depth_below = read_note(unpacker);
    *fiber->top = (unpacked_frame){0};
    if (fiber->depth_below > 0) {
        fiber->top->stack_id = (int64_t)read_note(unpacker);
        fiber->top->procedure = (uint32_t)read_note(unpacker);
    }
}

static void drop_fiber(block_unpacker *unpacker, uint32_t id)
{
    if (id == unpacker->fiber->id)
        unpacker->fiber->top = unpacker->fiber->frames;
    free_fiber(map_get(&unpacker->suspended, id));
    map_set(&unpacker->suspended, id, NULL);
    take_fiber(unpacker, unpacker->fiber->id);
}

/* Time moves on, or back, and no call is charged. */
static void skip_to(block_unpacker *unpacker, uint64_t time)
{
    if (unpacker->on_running && unpacker->time > unpacker->running_since)
        unpacker->on_running(unpacker->context, unpacker->fiber->id, unpacker->running_since,
                             unpacker->time);
    unpacker->running_since = unpacker->time = time;
}

static ALWAYS_INLINE void run_for(block_unpacker *unpacker, uint64_t ticks)
{
    unpacker->time += ticks;
    unpacker->fiber->clock += ticks;
}

static ALWAYS_INLINE void push(block_unpacker *unpacker, uint32_t procedure, bool inherited)
{
    unpacked_fiber *fiber = unpacker->fiber;
    int64_t stack_id = unpacker->find_stack ? unpacker->find_stack(unpacker->context,
                                                                   fiber->top->stack_id, procedure)
                                            : STORE_NULL;

    if (__builtin_expect(fiber->top == fiber->last, 0))
        grow(fiber);
    *++fiber->top =
        (unpacked_frame){unpacker->time, fiber->clock, 0, stack_id, procedure, inherited};
}

static ALWAYS_INLINE void pop_local(block_unpacker *unpacker, nxp_event_kind kind)
{
    unpacked_fiber *fiber = unpacker->fiber;
    unpacked_frame *frame = fiber->top--;
    uint64_t ticks = fiber->clock - frame->entered;
    call_row *row = &unpacker->row;

    row_set_span(row, kind,
                 &(call_span){frame->start_time, unpacker->time, ticks, ticks - frame->child_ticks,
                              frame->inherited});
    row_set_ends(row, frame[-1].procedure, frame->procedure);
    row->stack_id = frame->stack_id;
    row->depth = (int64_t)(fiber->depth_below + (uint64_t)(fiber->top - fiber->frames));
    row->fiber = fiber->id;
    frame[-1].child_ticks += ticks;
}

/* Makes the frame from its note, as if it were local. */
static void restore_frame(block_unpacker *unpacker)
{
    unpacked_fiber *fiber = unpacker->fiber;
    unpacked_frame *below = fiber->top, *frame = ++fiber->top;

    *frame = *below;
    below->procedure = (uint32_t)read_note(unpacker);
    below->stack_id = (int64_t)((uint64_t)below->stack_id - read_note(unpacker));
    frame->inherited = read_note(unpacker);

    uint64_t elapsed = read_note(unpacker);
    uint64_t ticks = elapsed - read_note(unpacker);

    frame->start_time = unpacker->time - elapsed;
    frame->entered = fiber->clock - ticks;
    frame->child_ticks = ticks - read_note(unpacker);
    fiber->depth_below--;
}

static bool pop(block_unpacker *unpacker, nxp_event event)
{
    unpacked_fiber *fiber = unpacker->fiber;
    bool local = fiber->top != fiber->frames;

    if (event.kind == NXP_EVENT_ABANDON)
        skip_to(unpacker, unpacker->time + event.value);
    else
        run_for(unpacker, event.value);
    if (event.kind == NXP_EVENT_ORPHAN || (!local && fiber->depth_below == 0) ||
        (event.id && event.id != entry_procedure(fiber->top->procedure))) {
        row_clear(&unpacker->row, event.id, row_unmatched_flags(event.kind));
    } else {
        if (!local)
            restore_frame(unpacker);
        pop_local(unpacker, event.kind);
    }
    return !(unpacker->flags & BLOCK_OVERLAPS) || !read_note(unpacker);
}

/* Any event at all. Returns whether it made a row. */
static __attribute__((noinline)) bool apply(block_unpacker *unpacker, nxp_event event)
{
    switch (event.kind) {
    case NXP_EVENT_EXIT:
    case NXP_EVENT_UNWIND:
    case NXP_EVENT_ABANDON:
    case NXP_EVENT_ORPHAN:
        return pop(unpacker, event);
    case NXP_EVENT_INHERIT:
        run_for(unpacker, event.value);
        push(unpacker, event.id, true);
        break;
    case NXP_EVENT_MARK:
    case NXP_EVENT_FRAME:
    case NXP_EVENT_NOTE:
        run_for(unpacker, event.value);
        break;
    case NXP_EVENT_STALL:
        skip_to(unpacker, unpacker->time + event.value);
        break;
    case NXP_EVENT_SWITCH:
        skip_to(unpacker, unpacker->time + event.value);
        take_fiber(unpacker, event.id);
        break;
    case NXP_EVENT_END_STACK:
    case NXP_EVENT_DROP_STACK:
        drop_fiber(unpacker, event.id);
        break;
    case NXP_EVENT_BACKWARD:
        skip_to(unpacker, event.value < unpacker->time ? unpacker->time - event.value : 0);
        break;
    default:
        break;
    }
    return false;
}

static bool next_format2(block_unpacker *unpacker)
{
    format2_call call;

    if ((size_t)(unpacker->end - unpacker->in) < sizeof call)
        return false;
    memcpy(&call, unpacker->in, sizeof call);
    unpacker->in += sizeof call;
    row_set_format2(&unpacker->row, &call);
    return true;
}

bool unpack_next(block_unpacker *unpacker)
{
    nxp_event event;

    unpacker->row.call_index++;
    if (unpacker->flags & BLOCK_FORMAT2)
        return next_format2(unpacker);
    while (unpacker->events_left > 0 && !unpacker->damaged) {
        const unpacked_fiber *fiber = unpacker->fiber;

        unpacker->events_left--;
        unpacker->in = nxp_event_decode(&unpacker->model, unpacker->in, unpacker->end, &event);
        if (!unpacker->in) {
            unpacker->damaged = true;
        } else if (event.kind == NXP_EVENT_ENTER) {
            run_for(unpacker, event.value);
            push(unpacker, event.id, false);
        } else if (event.kind == NXP_EVENT_EXIT && !event.id && fiber->top != fiber->frames &&
                   !unpacker->flags) {
            run_for(unpacker, event.value);
            pop_local(unpacker, NXP_EVENT_EXIT);
            return true;
        } else if (apply(unpacker, event)) {
            return !unpacker->damaged;
        }
    }
    skip_to(unpacker, unpacker->time);
    return false;
}

void unpack_start(block_unpacker *unpacker, const void *data, size_t size)
{
    nxp_checksum checksum;

    unpacker->flags = unpacker->events_left = unpacker->running_since = unpacker->time = 0;
    unpacker->row.call_index = -1;
    unpacker->damaged = size < sizeof checksum;
    if (unpacker->damaged)
        return;
    unpacker->notes = data;
    unpacker->notes_end = unpacker->end = unpacker->notes + size - sizeof checksum;
    memcpy(&checksum, unpacker->end, sizeof checksum);
    unpacker->damaged = checksum != nxp_record_checksum(data, size - sizeof checksum);

    uint64_t flags = read_note(unpacker), count = read_note(unpacker);
    uint64_t fiber = read_note(unpacker), time = read_note(unpacker);
    uint64_t note_bytes = read_note(unpacker);

    unpacker->damaged = unpacker->damaged || flags > BLOCK_KNOWN_FLAGS ||
                        note_bytes > (uint64_t)(unpacker->end - unpacker->notes);
    if (unpacker->damaged)
        return;
    unpacker->in = unpacker->notes_end = unpacker->notes + note_bytes;
    unpacker->flags = flags;
    if (flags & BLOCK_FORMAT2)
        return;
    unpacker->events_left = count;
    unpacker->running_since = unpacker->time = time;
    nxp_model_reset(&unpacker->model);
    map_free(&unpacker->suspended, free_fiber);
    if (unpacker->fiber)
        unpacker->fiber->top = unpacker->fiber->frames;
    take_fiber(unpacker, (uint32_t)fiber);
}

void unpack_free(block_unpacker *unpacker)
{
    map_free(&unpacker->suspended, free_fiber);
    free_fiber(unpacker->fiber);
}
