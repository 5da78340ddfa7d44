/* Replays the blocks that touch a window into the importer's own ledger, on fibers whose clocks run
 * only inside the window. Durations stay whole, and come from each call's row.
 *
 * A trace that an earlier release imported as rows has no blocks. There each row, as it comes, runs
 * the clock for its own time, which at an edge is an estimate. */
#include "input/window.h"

#include "ingest/calls/scan.h"
#include "ingest/replay/fiber.h"
#include "ingest/store/calls.h"

#include "calls_open.sql.h"

enum { LEDGER_BYTES = 96 << 20, FLUSH_CALLS = 1 << 30 };

typedef struct {
    int64_t id;
    uint32_t entry;
} missing_frame;

typedef struct {
    replay_fiber *frames;
    ARRAY_OF(call_row) open; /* its calls in the window that never ended, the earliest root last */
    ARRAY_OF(uint64_t) callee_spans; /* without blocks: by depth, within the window */
} window_fiber;

typedef struct {
    run_input *input;
    const run_trace *trace;
    uint64_t from, to; /* as timestamps */
    uint64_t time;     /* of the latest event, so no frame began later */
    bool has_blocks;
    uint64_t calls;
    trace_store store;
    issue_log issues;
    call_ledger ledger;
    size_t ledger_limit;
    pointer_map fibers;
    pointer_map nodes; /* by stack id */
    ARRAY_OF(missing_frame) missing;
} window_replay;

static uint64_t timestamp_at(const run_trace *trace, int64_t ns)
{
    int64_t timestamp = trace_timestamp_at(trace, (double)ns / 1e9);

    return timestamp > 0 ? (uint64_t)timestamp : 0;
}

static uint64_t ticks_within(const window_replay *replay, uint64_t start, uint64_t end)
{
    start = start > replay->from ? start : replay->from;
    end = end < replay->to ? end : replay->to;
    return end > start ? end - start : 0;
}

/* In nanoseconds at the edges, as the cursor decides it. */
static bool overlaps(const window_replay *replay, int64_t start, uint64_t end)
{
    if ((uint64_t)start > replay->from && end < replay->to)
        return true;

    int64_t start_ns = trace_axis_ns(replay->trace, start, 0);
    int64_t end_ns = trace_axis_ns(replay->trace, start, end - (uint64_t)start);

    return (end_ns > replay->input->from_ns || start_ns >= replay->input->from_ns) &&
           start_ns < replay->input->to_ns;
}

/* A call that was left at an unknown time lasted for its self time, and until its last callee's
 * end. */
static uint64_t end_of(const window_fiber *fiber, const call_row *row)
{
    uint64_t start = (uint64_t)row->start_time, least = start + (uint64_t)row->self_ticks;

    if (row->excluded_ticks == STORE_NULL)
        return least > fiber->frames->last_time ? least : fiber->frames->last_time;
    return start + (uint64_t)row->excluded_ticks +
           (row->inclusive_ticks == STORE_NULL ? 0 : (uint64_t)row->inclusive_ticks);
}

static window_fiber *find_fiber(window_replay *replay, int64_t id)
{
    window_fiber *fiber = map_get(&replay->fibers, (uint64_t)id);

    if (!fiber) {
        map_set(&replay->fibers, (uint64_t)id, fiber = memory_alloc(1, sizeof *fiber));
        fiber->frames = fiber_new(&replay->ledger.root, (uint32_t)id);
    }
    return fiber;
}

static void free_fiber(void *fiber)
{
    window_fiber *self = fiber;

    fiber_free(self->frames);
    ARRAY_FREE(&self->open);
    ARRAY_FREE(&self->callee_spans);
    free(self);
}

/* Neither the call nor its stack is in the totals until keep_call. */
static ALWAYS_INLINE void push(window_replay *replay, replay_fiber *fiber, missing_frame frame)
{
    size_t known = replay->ledger.nodes.count;

    if (!fiber_push(fiber, &replay->ledger, frame.entry, replay->time, 0))
        return;
    fiber->top[-1].child_calls--;
    if (replay->ledger.nodes.count > known) {
        fiber->top->node->key.id = frame.id;
        fiber->top->node->stored = true;
        map_set(&replay->nodes, (uint64_t)frame.id, fiber->top->node);
    }
}

static void keep_call(replay_fiber *fiber)
{
    fiber->top[-1].child_calls++;
    for (call_frame *frame = fiber->top; frame->node->stored; frame--)
        frame->node->stored = false;
}

/* Notes the stack's top frame as missing, and returns the stack below it. */
static int64_t add_missing(window_replay *replay, int64_t stack_id)
{
    const stack_node *node = map_get(&replay->nodes, (uint64_t)stack_id);
    stack_key key = node ? node->key : (stack_key){0};
    sqlite3_stmt *row = node ? NULL
                             : store_query(&replay->store,
                                           "SELECT parent_id, source_procedure_id + indirect * ?"
                                           " FROM window_stack WHERE id = ?",
                                           SQL_VALUES(SQL_INT(NXP_ID_INDIRECT), SQL_INT(stack_id)));

    if (row) {
        key.parent_id = sqlite3_column_int64(row, 0);
        key.entry = (uint32_t)sqlite3_column_int64(row, 1);
        sqlite3_reset(row);
    }
    *ARRAY_PUSH(&replay->missing) = (missing_frame){stack_id, key.entry};
    return key.parent_id < stack_id ? key.parent_id : 0;
}

/* Brings the fiber to a stack of so many frames. Those that it gains have had no time yet. */
static void reach(window_replay *replay, window_fiber *fiber, int64_t id, size_t depth)
{
    replay_fiber *frames = fiber->frames;

    for (; id > 0 && depth > 0 &&
           (depth > fiber_depth(frames) || frames->frames[depth].node->key.id != id);
         depth--)
        id = add_missing(replay, id);
    frames->top = frames->frames + (id > 0 ? depth : 0);
    if (fiber->callee_spans.count > fiber_depth(frames) + 1)
        fiber->callee_spans.count = fiber_depth(frames) + 1;
    while (replay->missing.count > 0)
        push(replay, frames, replay->missing.items[--replay->missing.count]);
}

/* Stands in for the events of the top frame: at an edge, its own time is what its callees leave of
 * its span. */
static void run_row(window_replay *replay, window_fiber *fiber, const call_row *row, uint64_t end)
{
    size_t depth = fiber_depth(fiber->frames);
    uint64_t span = ticks_within(replay, (uint64_t)row->start_time, end);
    uint64_t self = (uint64_t)row->self_ticks;

    ARRAY_RESIZE(&fiber->callee_spans, depth + 1);

    uint64_t *spans = &fiber->callee_spans.items[depth], left = span > *spans ? span - *spans : 0;

    if ((uint64_t)row->start_time < replay->from || end > replay->to) {
        self = left < self ? left : self;
        replay->input->stalls_unplaced |=
            row->inclusive_ticks != STORE_NULL && row->excluded_ticks > 0;
    } else if (row->inclusive_ticks != STORE_NULL) {
        /* Another snapshot may have the rows of some callees. */
        fiber->frames->top->child_ticks = (uint64_t)row->inclusive_ticks - self;
    }
    fiber->frames->clock = fiber->frames->top->entered + fiber->frames->top->child_ticks + self;
    spans[-1] += span;
    *spans = 0;
}

/* The root of the fiber's earliest stack of open calls, or NULL. */
static const call_row *open_root(const window_fiber *fiber)
{
    return fiber->open.count ? &fiber->open.items[fiber->open.count - 1] : NULL;
}

/* Ends that stack, from its top. */
static void end_open_stack(window_replay *replay, window_fiber *fiber)
{
    const call_row *root = open_root(fiber), *row = root;
    replay_fiber *frames = fiber->frames;

    while (row > fiber->open.items && row[-1].depth > row->depth)
        row--;
    fiber->open.count = (size_t)(row - fiber->open.items);
    for (; row <= root; row++) {
        reach(replay, fiber, row->stack_id, (size_t)row->depth + 1);
        if (fiber_depth(frames) == 0)
            continue;
        if (!replay->has_blocks)
            run_row(replay, fiber, row, end_of(fiber, row));
        keep_call(frames);
        store_run(&replay->store, "INSERT INTO window_open_frame VALUES (?, ?, ?)",
                  SQL_VALUES(SQL_INT(row->call_index),
                             SQL_NUMBER(machine_span(frames, 0).self_ticks),
                             SQL_NUMBER(frames->top->child_calls)));
        fiber_pop(frames);
    }
}

/* Ends those that were last seen before `time`. */
static void end_open_stacks(window_replay *replay, window_fiber *fiber, uint64_t time)
{
    while (open_root(fiber) && end_of(fiber, open_root(fiber)) < time)
        end_open_stack(replay, fiber);
}

/* Whether the frames that are dropped now are that stack, and not one from before the window. */
static bool holds_open_stack(const window_replay *replay, const window_fiber *fiber)
{
    const call_row *root = open_root(fiber);

    if (!root || fiber_depth(fiber->frames) == 0)
        return false;
    if (replay->time <= replay->from)
        return end_of(fiber, root) == replay->time;
    return (uint64_t)root->start_time <= fiber->frames->frames[1].start_time;
}

/* Brings the fiber into line with what the block says of it. If it is empty there, its frames were
 * dropped. After the window that can also have happened in a block that the scan has skipped. */
static window_fiber *take_fiber(window_replay *replay, const block_unpacker *block)
{
    window_fiber *fiber = find_fiber(replay, block->fiber->id);
    size_t depth = block->fiber->depth_below + fiber_depth(block->fiber);

    if (depth == 0 && holds_open_stack(replay, fiber))
        end_open_stack(replay, fiber);
    if (block->time > replay->to)
        end_open_stacks(replay, fiber, block->time);
    reach(replay, fiber, block->fiber->top->stack_id, depth);
    return fiber;
}

static void open_ledger(window_replay *replay, bool continued)
{
    ledger_open(&replay->ledger, &replay->issues, continued);
    replay->ledger.all_defined = true;
    replay->ledger_limit = LEDGER_BYTES;
}

/* Empties the ledger into the tables, and pushes the fibers' frames again on a new one. */
static void renew_ledger(window_replay *replay)
{
    slot_array fibers = map_sorted(&replay->fibers);

    ledger_flush(&replay->ledger);

    call_ledger old = replay->ledger;

    open_ledger(replay, true);
    map_free(&replay->nodes, NULL);
    for (size_t i = 0; i < fibers.count; i++) {
        window_fiber *fiber = fibers.items[i].value;
        replay_fiber *was = fiber->frames, *now = fiber_new(&replay->ledger.root, was->id);

        for (call_frame *frame = was->frames + 1; frame <= was->top; frame++) {
            push(replay, now, (missing_frame){frame->node->key.id, frame->node->key.entry});
            frame->node = now->top->node;
            *now->top = *frame;
        }
        now->clock = was->clock;
        now->last_time = was->last_time;
        fiber->frames = now;
        fiber_free(was);
    }
    replay->ledger_limit += replay->ledger.bytes;
    ledger_free(&old);
    ARRAY_FREE(&fibers);
}

/* Adds the top frame, which has just ended, to the totals. */
static ALWAYS_INLINE void add_call(window_replay *replay, replay_fiber *fiber, const call_row *row,
                                   int64_t id)
{
    call_frame *frame = fiber->top;
    uint64_t ticks = fiber->clock - frame->entered, whole = (uint64_t)row->inclusive_ticks;
    bool timed = row->inclusive_ticks != STORE_NULL;
    call_totals *totals = ledger_totals(&replay->ledger, frame->node, row->thread_id);

    if (timed && ledger_add_duration(&replay->ledger, frame->node, totals, whole))
        ledger_add_slow(&replay->ledger, frame->node, row,
                        (uint64_t)(id - replay->trace->first_call_id));
    /* A stack's time is timed_ticks + partial_ticks, so this takes back what was cut off. */
    totals->partial_ticks += timed ? ticks - whole : ticks;
    totals->untimed_returns += !timed;
    totals->unwind_returns += (row->flags & CALL_UNWIND) != 0;
    fiber_add_times(frame, ticks, totals);
    keep_call(fiber);
    if (replay->ledger.bytes > replay->ledger_limit || ++replay->calls % FLUSH_CALLS == 0)
        renew_ledger(replay);
}

static void replay_blocks(window_replay *replay, call_scan *scan)
{
    window_fiber *fiber = find_fiber(replay, 0);
    int64_t id = 0;

    for (const block_unpacker *block; !replay->store.failed && (block = scan_step(scan, &id));) {
        const replay_fiber *read = block->fiber;

        replay->time = block->time;
        fiber->frames->clock += ticks_within(replay, block->time - block->ran_ticks, block->time);
        if (block->step == STEP_PUSH) {
            push(replay, fiber->frames, (missing_frame){read->top->stack_id, read->top->entry});
        } else if (block->step == STEP_POP && fiber_depth(fiber->frames) > 0) {
            uint64_t end = fiber->frames->last_time = end_of(fiber, &block->row);

            if (block->has_row && overlaps(replay, block->row.start_time, end))
                add_call(replay, fiber->frames, &block->row, id);
            fiber_pop(fiber->frames);
        } else if (block->step == STEP_SWITCH || block->step == STEP_DROP) {
            fiber = take_fiber(replay, block);
        }
    }
}

static void replay_rows(window_replay *replay, call_scan *scan)
{
    int64_t id = 0;

    for (const call_row *row; !replay->store.failed && (row = scan_next(scan, &id));) {
        if (row->start_time == STORE_NULL)
            continue;

        window_fiber *fiber = find_fiber(replay, row->fiber);
        uint64_t end = fiber->frames->last_time = end_of(fiber, row);

        if (!overlaps(replay, row->start_time, end))
            continue;
        end_open_stacks(replay, fiber, end);
        reach(replay, fiber, row->stack_id, (size_t)row->depth + 1);
        if (fiber_depth(fiber->frames) == 0)
            continue;
        run_row(replay, fiber, row, end);
        add_call(replay, fiber->frames, row, id);
        fiber_pop(fiber->frames);
    }
}

static void load_open_calls(window_replay *replay, bool has_stalls)
{
    run_query query = query_start(replay->input, calls_open_sql);
    call_row row;

    query_bind_integer(&query, ":trace", replay->trace->id);
    while (query_next(&query)) {
        call_row_read(&row, query.statement, 0);
        if (!overlaps(replay, row.start_time, end_of(NULL, &row)))
            continue;
        window_fiber *fiber = find_fiber(replay, row.fiber);

        *ARRAY_PUSH(&fiber->open) = row;
        replay->input->stalls_unplaced |= has_stalls && !replay->has_blocks;
    }
}

static void replay_trace(window_replay *replay)
{
    const run_trace *trace = replay->trace;
    call_scan *scan = scan_open(replay->input->database);

    /* The ends have two nanoseconds to spare, for rounding. */
    scan_start(scan,
               &(scan_range){
                   .trace_id = trace->id,
                   .packed = replay->has_blocks,
                   .first_id = replay->has_blocks ? 0 : replay->trace->first_call_id,
                   .last_id = replay->has_blocks ? INT64_MAX : replay->trace->last_call_id,
                   .from = replay->input->from_ns ? store_number(timestamp_at(
                                                        replay->trace, replay->input->from_ns - 2))
                                                  : 0,
                   .to = store_number(timestamp_at(replay->trace, replay->input->to_ns + 2))});
    (replay->has_blocks ? replay_blocks : replay_rows)(replay, scan);

    slot_array fibers = map_sorted(&replay->fibers);

    if (scan_status_code(scan) != SQLITE_OK)
        query_fail(replay->input->database, scan_status_code(scan));
    scan_close(scan);
    for (size_t i = 0; i < fibers.count; i++)
        end_open_stacks(replay, fibers.items[i].value, UINT64_MAX);
    ARRAY_FREE(&fibers);
    ledger_flush(&replay->ledger);
    store_flush(&replay->store);
}

bool window_add_totals(run_input *input, const run_trace *trace, bool has_stalls, error_info *error)
{
    window_replay *replay = memory_alloc(1, sizeof *replay);

    replay->input = input;
    replay->trace = trace;
    replay->from = timestamp_at(trace, input->from_ns);
    replay->to = timestamp_at(trace, input->to_ns);
    replay->store.database = input->database;
    replay->store.error = error;
    replay->store.trace_id = trace->id;
    replay->issues.store = &replay->store;
    replay->has_blocks = store_integer(&replay->store, "SELECT 1 FROM nxp_block WHERE trace_id = ?",
                                       SQL_VALUES(SQL_INT(trace->id)));
    open_ledger(replay, false);
    load_open_calls(replay, has_stalls);
    replay_trace(replay);

    bool ok = !replay->store.failed && query_check(error);

    map_free(&replay->fibers, free_fiber);
    map_free(&replay->nodes, NULL);
    ARRAY_FREE(&replay->missing);
    ledger_free(&replay->ledger);
    store_close(&replay->store);
    free(replay);
    return ok;
}
