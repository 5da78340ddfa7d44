/* Replays one format 3 block. This loop sets the speed of an import. */
#include "ingest/replay/block_state.h"

/* Returns the number of events that made sense. */
static uint32_t apply_all(block_state *block, byte_cursor bytes, uint32_t count)
{
    nxp_model *model = &block->replay->model;
    call_ledger *ledger = &block->replay->ledger;
    const uint8_t *in = bytes.data, *end = in + bytes.size;
    const uint64_t origin = block->origin;
    /* No frame has this origin, so in a block that overlaps every return takes the long way. */
    const uint64_t usual_origin = block->overlaps ? UINT64_MAX : origin;
    nxp_event event;

    nxp_model_reset(model);
    block->replay->payloads.in_use = false;
    for (uint32_t i = 0; i < count; i++) {
        if (RARELY(!(in = nxp_event_decode(model, in, end, &event))))
            return i;
        if (event.kind == NXP_EVENT_ENTER && entry_procedure(event.id) && i > 0) {
            machine_run(block->fiber, &block->time, event.value);
            if (!fiber_push(block->fiber, ledger, event.id, block->time, origin))
                return i;
        } else if (event.kind == NXP_EVENT_EXIT && !event.id &&
                   block->fiber->top->origin == usual_origin) {
            machine_run(block->fiber, &block->time, event.value);
            replay_fiber *fiber = block->fiber;
            call_frame *frame = fiber->top;
            const stack_node *node = frame->node;
            uint64_t ticks = fiber->clock - frame->entered;

            block_count_call(block, NXP_EVENT_EXIT, true);
            fiber_pop_known(fiber, frame, node, ticks);
        } else {
            block->event_index = i;
            if (event.kind == NXP_EVENT_PAYLOAD &&
                !(in = nxp_payload_decode(&block->replay->payloads, in, end, &event,
                                          &block->payload)))
                return i;
            if (!block_apply(block, event))
                return i;
            if (i == 0)
                replay_note_time(block->thread, block->time);
        }
    }
    return count;
}

static void end_block(const block_state *block)
{
    packed_block *packed = &block->replay->block;
    /* Where the clock would stand if it had never stepped back. */
    uint64_t latest = block->time + block->backward_ticks;

    packed->count = block->event_index;
    packed->latest = latest > packed->latest ? latest : packed->latest;
    if (latest < packed->time) {
        packed->earliest = 0;
        packed->latest = UINT64_MAX;
    }
    call_end_block(block->replay);
}

uint32_t replay_events(trace_replay *replay, const trace_record *record)
{
    const nxp_events_record *header = &record->events;
    replay_thread *thread = replay_begin_block(replay, header->thread, header->sequence);
    const counted_spans *counted = &thread->counted;
    packed_block *packed = &replay->block;
    block_state block = {
        .replay = replay,
        .thread = thread,
        .time = header->time,
        .overlaps = counted->count && counted->items[counted->count - 1].to >= header->time,
        .row = call_begin_block(replay, thread, header->sequence, &record->rest),
    };

    block.origin = 2 * replay->block_number;
    packed->flags = block.overlaps ? BLOCK_OVERLAPS : 0;
    packed->fiber = header->stack;
    packed->time = packed->earliest = packed->latest = header->time;
    if (!thread->activity.first_fiber)
        thread->activity.first_fiber = (uint64_t)header->stack + 1;
    block_take_fiber(&block, header->stack);
    block.event_index = apply_all(&block, record->rest, header->count);
    block_settle_fiber(&block, block.time);
    end_block(&block);
    if (block.event_index > 0)
        replay_note_time(thread, block.time);
    if (block.event_index < header->count) {
        issues_add(replay->issues, ISSUE_MALFORMED, block_place(&block),
                   "the last %" PRIu32 " of the block's events cannot be read",
                   header->count - block.event_index);
        replay_lose_events(replay, thread, OPEN_DAMAGE);
    }
    return block.event_index;
}
