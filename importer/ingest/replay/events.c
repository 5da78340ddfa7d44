/* Replays one format 3 block. This loop sets the speed of `-totals-only`.
 *
 * A call's inclusive time is the ticks on its fiber's clock, and its self time is what its callees
 * leave of that. So self times always add up to the root's inclusive time. */
#include "ingest/read/limits.h"
#include "ingest/replay/call.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect((condition), 0)

typedef struct {
    trace_replay *replay;
    replay_thread *thread;
    replay_fiber *fiber;
    uint64_t time;
    int64_t sequence;
    uint64_t first_call_number;
    uint32_t event_index;
    /* The fiber as this thread took it up. */
    size_t taken_depth;
    uint64_t taken_clock;
} block_state;

static issue_place place_of(const block_state *block)
{
    return (issue_place){block->thread->source_id, block->sequence, block->event_index};
}

static void take_fiber(block_state *block, uint32_t id)
{
    replay_run_fiber(block->replay, block->thread, id);
    block->fiber = block->thread->fiber;
    block->taken_depth = fiber_depth(block->fiber);
    block->taken_clock = block->fiber->clock;
}

/* Books what the thread has done to its fiber since take_fiber. */
static void settle_fiber(block_state *block)
{
    replay_fiber *fiber = block->fiber;

    if (fiber_depth(fiber) == block->taken_depth && fiber->clock == block->taken_clock)
        return;
    fiber->thread_id = block->thread->id;
    fiber->source_thread_id = block->thread->source_id;
    block->replay->open_frames += fiber_depth(fiber) - block->taken_depth;
    if (block->replay->open_frames > LIMIT_OPEN_FRAMES)
        store_refuse(block->replay->store, "more calls are open at once than the limit of %d",
                     LIMIT_OPEN_FRAMES);
}

static call_row start_row(const block_state *block, uint32_t procedure, unsigned flags)
{
    return call_start_row(block->replay, block->thread, block->sequence,
                          block->replay->call_number - block->first_call_number, procedure, flags);
}

/* The top frame has just ended. */
static void write_call(const block_state *block, nxp_event_kind kind, bool slow)
{
    trace_replay *replay = block->replay;
    const call_frame *frame = block->fiber->top;
    uint64_t ticks = block->fiber->clock - frame->entered;
    uint64_t elapsed = block->time > frame->start_time ? block->time - frame->start_time : 0;
    call_row row =
        start_row(block, frame->node->key.procedure, kind == NXP_EVENT_EXIT ? 0 : CALL_UNWIND);

    row.caller = frame->node->caller;
    row.inclusive_ticks = kind == NXP_EVENT_ABANDON ? STORE_NULL : store_number(ticks);
    row.self_ticks = store_number(ticks - frame->child_ticks);
    row.stack_id = frame->node->key.id;
    row.depth = frame->node->key.depth;
    row.fiber = block->fiber->id;
    row.start_time = store_number(frame->start_time);
    if (kind != NXP_EVENT_ABANDON)
        row.excluded_ticks = elapsed > ticks ? store_number(elapsed - ticks) : 0;
    if (slow)
        ledger_add_slow(&replay->ledger, frame->node, &row, replay->call_number);
    if (replay->keep_calls)
        store_call(replay->store, &row);
}

static ALWAYS_INLINE void complete_call(const block_state *block, nxp_event_kind kind)
{
    trace_replay *replay = block->replay;
    call_frame *frame = block->fiber->top;
    stack_node *node = frame->node;
    uint64_t ticks = block->fiber->clock - frame->entered;
    call_totals *totals = ledger_totals(&replay->ledger, node, block->thread->id);
    bool slow = false;

    if (kind == NXP_EVENT_ABANDON) {
        totals->untimed_returns++;
        totals->partial_ticks += ticks;
    } else {
        slow = ledger_add_duration(&replay->ledger, node, totals, ticks);
    }
    totals->unwind_returns += kind != NXP_EVENT_EXIT;
    totals->self_ticks += ticks - frame->child_ticks;
    totals->child_calls += frame->child_calls;
    totals->once_ticks += ticks - frame->nested_ticks;
    totals->edge_once_ticks += ticks - frame->edge_nested_ticks;
    if (slow || replay->keep_calls)
        write_call(block, kind, slow);
    /* With no recursion these two add to the dead frame itself, which saves a branch. */
    (frame - node->recursion)->nested_ticks += ticks;
    (frame - node->edge_recursion)->edge_nested_ticks += ticks;
    frame[-1].child_ticks += ticks;
    block->fiber->top = frame - 1;
    replay->call_number++;
}

static ALWAYS_INLINE void run_for(block_state *block, uint64_t ticks)
{
    block->time += ticks;
    block->fiber->clock += ticks;
}

static ALWAYS_INLINE bool pops_top(const replay_fiber *fiber, uint32_t procedure)
{
    return fiber->top != fiber->frames &&
           (procedure == 0 || procedure == fiber->top->node->key.procedure);
}

static bool add_unmatched(const block_state *block, uint32_t procedure, unsigned flags)
{
    if (procedure == 0)
        return false;

    call_row row = start_row(block, procedure, flags | CALL_UNMATCHED);

    call_add_unmatched(block->replay, &row, place_of(block));
    return true;
}

static bool pop(block_state *block, nxp_event event)
{
    if (event.kind == NXP_EVENT_ABANDON)
        block->time += event.value;
    else
        run_for(block, event.value);
    if (event.kind == NXP_EVENT_ORPHAN)
        return add_unmatched(block, event.id, 0);
    if (!pops_top(block->fiber, event.id))
        return add_unmatched(block, event.id, event.kind == NXP_EVENT_EXIT ? 0 : CALL_UNWIND);
    if (event.kind == NXP_EVENT_ABANDON)
        issues_add(block->replay->issues, ISSUE_ABANDONED, place_of(block),
                   "a call of procedure %" PRIu32 " was left at an unknown time",
                   block->fiber->top->node->key.procedure);
    complete_call(block, event.kind);
    return true;
}

static void step_back(block_state *block, uint64_t ticks)
{
    issues_add(block->replay->issues, ISSUE_CLOCK_BACKWARD, place_of(block),
               "the clock stepped back by %" PRIu64 " ticks", ticks);
    replay_note_time(block->thread, block->time);
    block->time -= ticks < block->time ? ticks : block->time;
    replay_note_time(block->thread, block->time);
}

static bool add_counted(const block_state *block, nxp_event event)
{
    call_ledger *ledger = &block->replay->ledger;

    if (event.id == 0)
        return false;
    ledger_totals(ledger, ledger_stackless(ledger, 0, event.id), block->thread->id)
        ->counted_calls += event.value;
    block->replay->counted_calls += event.value;
    return true;
}

static void end_fiber(block_state *block, uint32_t id, open_reason reason)
{
    settle_fiber(block);
    replay_drop_fiber(block->replay, id, reason);
    take_fiber(block, block->fiber->id);
}

/* Any event at all. Returns false if it makes no sense. */
static __attribute__((noinline)) bool apply(block_state *block, nxp_event event)
{
    switch (event.kind) {
    case NXP_EVENT_ENTER:
        run_for(block, event.value);
        return event.id && fiber_push(block->fiber, &block->replay->ledger, event.id, block->time);
    case NXP_EVENT_EXIT:
    case NXP_EVENT_UNWIND:
    case NXP_EVENT_ABANDON:
    case NXP_EVENT_ORPHAN:
        return pop(block, event);
    case NXP_EVENT_MARK:
        run_for(block, event.value);
        return true;
    case NXP_EVENT_STALL:
        block->time += event.value;
        block->thread->activity.stall_count++;
        block->thread->activity.stall_ticks += event.value;
        return true;
    case NXP_EVENT_SWITCH:
        block->time += event.value;
        settle_fiber(block);
        take_fiber(block, event.id);
        return true;
    case NXP_EVENT_END_STACK:
        end_fiber(block, event.id, OPEN_STACK_END);
        return true;
    case NXP_EVENT_DROP_STACK:
        end_fiber(block, event.id, OPEN_LOST_EVENTS);
        return true;
    case NXP_EVENT_COUNT:
        return add_counted(block, event);
    case NXP_EVENT_BACKWARD:
        step_back(block, event.value);
        return true;
    default:
        return false;
    }
}

/* Returns the number of events that made sense. */
static uint32_t apply_all(block_state *block, byte_cursor bytes, uint32_t count)
{
    nxp_model *model = &block->replay->model;
    const uint8_t *in = bytes.data, *end = in + bytes.size;
    nxp_event event;

    nxp_model_reset(model);
    for (uint32_t i = 0; i < count; i++) {
        if (RARELY(!(in = nxp_event_decode(model, in, end, &event))))
            return i;
        if (event.kind == NXP_EVENT_ENTER && event.id && i > 0) {
            run_for(block, event.value);
            if (!fiber_push(block->fiber, &block->replay->ledger, event.id, block->time))
                return i;
        } else if (event.kind == NXP_EVENT_EXIT && pops_top(block->fiber, event.id) && i > 0) {
            run_for(block, event.value);
            complete_call(block, NXP_EVENT_EXIT);
        } else {
            block->event_index = i;
            if (!apply(block, event))
                return i;
            if (i == 0)
                replay_note_time(block->thread, block->time);
        }
    }
    return count;
}

uint32_t replay_events(trace_replay *replay, const trace_record *record)
{
    const nxp_events_record *header = &record->events;
    block_state block = {
        .replay = replay,
        .thread = replay_begin_block(replay, header->thread, header->sequence),
        .time = header->time,
        .sequence = store_number(header->sequence),
        .first_call_number = replay->call_number,
    };

    if (!block.thread->activity.first_fiber)
        block.thread->activity.first_fiber = (uint64_t)header->stack + 1;
    take_fiber(&block, header->stack);
    block.event_index = apply_all(&block, record->rest, header->count);
    settle_fiber(&block);
    if (block.event_index > 0)
        replay_note_time(block.thread, block.time);
    if (block.event_index < header->count) {
        issues_add(replay->issues, ISSUE_MALFORMED, place_of(&block),
                   "the last %" PRIu32 " of the block's events cannot be read",
                   header->count - block.event_index);
        replay_lose_events(replay, block.thread, OPEN_DAMAGE);
    }
    return block.event_index;
}
