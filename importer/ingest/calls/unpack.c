/* Runs the machine on one block, with the notes in place of the frames from before it. */
#include "ingest/calls/unpack.h"

#include "nxp_trace.h"

#include <string.h>

static uint64_t read_note(block_unpacker *unpacker)
{
    uint64_t number = 0;

    if (!unpacker->damaged)
        unpacker->damaged =
            !(unpacker->notes = nxp_get_varint(unpacker->notes, unpacker->notes_end, &number));
    return number;
}

static void take_fiber(block_unpacker *unpacker, uint32_t id)
{
    replay_fiber *fiber = unpacker->fiber;

    if (fiber && fiber->top != fiber->frames) {
        map_set(&unpacker->suspended, fiber->id, fiber);
        fiber = NULL;
    }
    if ((unpacker->fiber = map_get(&unpacker->suspended, id))) {
        map_set(&unpacker->suspended, id, NULL);
        fiber_free(fiber);
        return;
    }
    if (!fiber)
        fiber = fiber_new(NULL, id);
    unpacker->fiber = fiber;
    fiber->id = id;
    fiber->depth_below = read_note(unpacker);
    *fiber->top = (call_frame){0};
    if (fiber->depth_below > 0) {
        fiber->top->stack_id = (int64_t)read_note(unpacker);
        fiber->top->entry = (uint32_t)read_note(unpacker);
    }
}

static void drop_fiber(block_unpacker *unpacker, uint32_t id)
{
    if (id == unpacker->fiber->id)
        unpacker->fiber->top = unpacker->fiber->frames;
    fiber_free(map_get(&unpacker->suspended, id));
    map_set(&unpacker->suspended, id, NULL);
    take_fiber(unpacker, unpacker->fiber->id);
}

static ALWAYS_INLINE void push(block_unpacker *unpacker, uint32_t entry, uint64_t origin)
{
    replay_fiber *fiber = unpacker->fiber;
    int64_t stack_id = unpacker->find_stack
                           ? unpacker->find_stack(unpacker->context, fiber->top->stack_id, entry)
                           : STORE_NULL;

    if (__builtin_expect(fiber->top == fiber->last, 0))
        fiber_grow(fiber, SIZE_MAX);

    call_frame *frame = machine_push(fiber, unpacker->time, origin);

    frame->stack_id = stack_id;
    frame->entry = entry;
}

static ALWAYS_INLINE void pop(block_unpacker *unpacker, nxp_event_kind kind)
{
    replay_fiber *fiber = unpacker->fiber;
    call_frame *frame = fiber->top;
    call_span span = machine_span(fiber, unpacker->time);
    call_row *row = &unpacker->row;

    machine_pop(fiber, frame, span.ticks);
    row_set_span(row, kind, &span);
    row_set_ends(row, frame[-1].entry, frame->entry);
    row->stack_id = frame->stack_id;
    row->depth = (int64_t)(fiber->depth_below + fiber_depth(fiber));
    row->fiber = fiber->id;
}

/* Makes the frame from its note, as if it were local. */
static void restore_frame(block_unpacker *unpacker)
{
    replay_fiber *fiber = unpacker->fiber;
    call_frame *below = fiber->top, *frame = ++fiber->top;

    *frame = *below;
    below->entry = (uint32_t)read_note(unpacker);
    below->stack_id = (int64_t)((uint64_t)below->stack_id - read_note(unpacker));
    frame->origin = read_note(unpacker) ? FRAME_INHERITED : 0;

    uint64_t elapsed = read_note(unpacker);
    uint64_t ticks = elapsed - read_note(unpacker);

    frame->start_time = unpacker->time - elapsed;
    frame->entered = fiber->clock - ticks;
    frame->child_ticks = ticks - read_note(unpacker);
    fiber->depth_below--;
}

static void skip_payload(block_unpacker *unpacker, nxp_event *event)
{
    nxp_payload payload;

    if (!unpacker->payloads)
        unpacker->payloads = memory_alloc(1, sizeof *unpacker->payloads);
    unpacker->in =
        nxp_payload_decode(unpacker->payloads, unpacker->in, unpacker->end, event, &payload);
    unpacker->damaged = !unpacker->in;
}

/* Any event at all. */
static __attribute__((noinline)) void apply(block_unpacker *unpacker, nxp_event event)
{
    replay_fiber *fiber = unpacker->fiber;
    uint64_t clock = fiber->clock;

    if (event.kind == NXP_EVENT_PAYLOAD)
        skip_payload(unpacker, &event);
    unpacker->step =
        machine_advance(fiber, &unpacker->time, event, entry_procedure(fiber->top->entry));
    unpacker->ran_ticks = fiber->clock - clock;
    unpacker->has_row = false;
    switch (unpacker->step) {
    case STEP_PUSH:
        push(unpacker, event.id, event.kind == NXP_EVENT_INHERIT ? FRAME_INHERITED : 0);
        return;
    case STEP_POP:
        if (fiber->top == fiber->frames)
            restore_frame(unpacker);
        pop(unpacker, event.kind);
        break;
    case STEP_UNMATCHED:
        row_clear(&unpacker->row, event.id, row_unmatched_flags(event.kind));
        break;
    case STEP_SWITCH:
        take_fiber(unpacker, event.id);
        return;
    case STEP_DROP:
        drop_fiber(unpacker, event.id);
        return;
    default:
        return;
    }
    unpacker->has_row = !(unpacker->flags & BLOCK_OVERLAPS) || !read_note(unpacker);
}

static ALWAYS_INLINE bool read_event(block_unpacker *unpacker, nxp_event *event)
{
    if (unpacker->events_left == 0 || unpacker->damaged)
        return false;
    unpacker->events_left--;
    unpacker->in = nxp_event_decode(&unpacker->model, unpacker->in, unpacker->end, event);
    if (!unpacker->in)
        unpacker->damaged = true;
    return unpacker->in != NULL;
}

bool unpack_step(block_unpacker *unpacker)
{
    nxp_event event;

    if (!read_event(unpacker, &event))
        return false;
    apply(unpacker, event);
    return !unpacker->damaged;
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
    while (read_event(unpacker, &event)) {
        replay_fiber *fiber = unpacker->fiber;

        if (event.kind == NXP_EVENT_ENTER) {
            machine_run(fiber, &unpacker->time, event.value);
            push(unpacker, event.id, 0);
        } else if (event.kind == NXP_EVENT_EXIT && !event.id && fiber->top != fiber->frames &&
                   !unpacker->flags) {
            machine_run(fiber, &unpacker->time, event.value);
            pop(unpacker, NXP_EVENT_EXIT);
            return true;
        } else {
            apply(unpacker, event);
            if (unpacker->has_row)
                return !unpacker->damaged;
        }
    }
    return false;
}

void unpack_start(block_unpacker *unpacker, const void *data, size_t size)
{
    nxp_checksum checksum;

    unpacker->flags = unpacker->events_left = unpacker->ran_ticks = unpacker->time = 0;
    unpacker->step = STEP_SWITCH;
    unpacker->has_row = false;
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
    unpacker->time = time;
    nxp_model_reset(&unpacker->model);
    if (unpacker->payloads)
        unpacker->payloads->in_use = false;
    map_free(&unpacker->suspended, fiber_free);
    if (unpacker->fiber)
        unpacker->fiber->top = unpacker->fiber->frames;
    take_fiber(unpacker, (uint32_t)fiber);
}

void unpack_free(block_unpacker *unpacker)
{
    map_free(&unpacker->suspended, fiber_free);
    fiber_free(unpacker->fiber);
    free(unpacker->payloads);
}
