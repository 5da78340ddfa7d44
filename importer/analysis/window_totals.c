/* Books a window's calls in the importer's own ledger, so that its totals follow the same rules.
 *
 * Calls come as they end. So a fiber's frames are pushed late, when a call above them first ends. A
 * frame's `entered` sums its callees' spans, and the lowest one's `origin` is when it is dropped.
 */
#include "analysis/window_totals.h"

#include "ingest/replay/fiber.h"

enum { LEDGER_BYTES = 96 << 20, FLUSH_CALLS = 1 << 30 };

typedef struct {
    int64_t id;
    uint32_t entry;
} missing_frame;

typedef struct {
    trace_window *window;
    trace_store store;
    issue_log issues;
    call_ledger ledger;
    size_t ledger_limit;
    pointer_map fibers;
    replay_fiber *fiber; /* the latest */
    pointer_map nodes;   /* by stack id */
    ARRAY_OF(missing_frame) missing;
} window_books;

static void push(window_books *books, replay_fiber *fiber, missing_frame frame)
{
    size_t known = books->ledger.nodes.count;

    if (fiber_push(fiber, &books->ledger, frame.entry, 0, 0) && books->ledger.nodes.count > known) {
        fiber->top->node->key.id = frame.id;
        map_set(&books->nodes, (uint64_t)frame.id, fiber->top->node);
    }
}

/* Notes the stack's top frame as missing, and returns the stack below it. */
static int64_t add_missing(window_books *books, int64_t stack_id)
{
    const stack_node *node = map_get(&books->nodes, (uint64_t)stack_id);
    stack_key key = node ? node->key : (stack_key){0};
    sqlite3_stmt *row = node ? NULL
                             : store_query(&books->store,
                                           "SELECT parent_id, source_procedure_id + indirect * ? "
                                           "FROM window_stack WHERE id = ?",
                                           SQL_VALUES(SQL_INT(NXP_ID_INDIRECT), SQL_INT(stack_id)));

    if (row) {
        key.parent_id = sqlite3_column_int64(row, 0);
        key.entry = (uint32_t)sqlite3_column_int64(row, 1);
        sqlite3_reset(row);
    }
    *ARRAY_PUSH(&books->missing) = (missing_frame){stack_id, key.entry};
    return key.parent_id < stack_id ? key.parent_id : 0;
}

/* Brings the call's fiber to its stack. A frame that is left over never ended in the window. */
static replay_fiber *reach(window_books *books, const call_row *row, uint64_t from, uint64_t to)
{
    replay_fiber *fiber = books->fiber;

    if (!fiber || fiber->id != row->fiber)
        fiber = map_get(&books->fibers, (uint64_t)row->fiber);
    if (!fiber)
        map_set(&books->fibers, (uint64_t)row->fiber,
                fiber = fiber_new(&books->ledger, (uint32_t)row->fiber));

    size_t depth = (size_t)row->depth + 1;
    int64_t id = row->stack_id;

    /* Frames are dropped all together, so the lowest tells whether these are of earlier calls. */
    if (fiber_depth(fiber) > 0 && to > fiber->frames[1].origin)
        fiber->top = fiber->frames;
    for (; id > 0 && depth > 0 &&
           (depth > fiber_depth(fiber) || fiber->frames[depth].node->key.id != id);
         depth--)
        id = add_missing(books, id);
    fiber->top = fiber->frames + (id > 0 ? depth : 0);
    if (books->missing.count > 0 && fiber_depth(fiber) == 0) {
        missing_frame root = books->missing.items[--books->missing.count];
        const edge_call *open = window_open_call(books->window, row->fiber, root.id, from, to);

        push(books, fiber, root);
        fiber->top->origin = open ? open->to : UINT64_MAX;
    }
    while (books->missing.count > 0)
        push(books, fiber, books->missing.items[--books->missing.count]);
    return books->fiber = fiber;
}

/* Of an edge call, given what its callees took of `ticks`. */
static uint64_t self_of(const call_row *row, uint64_t ticks, uint64_t child_ticks)
{
    uint64_t self = ticks > child_ticks ? ticks - child_ticks : 0;

    return self < (uint64_t)row->self_ticks ? self : (uint64_t)row->self_ticks;
}

static void add_call(window_books *books, const run_call *call)
{
    trace_window *window = books->window;
    const call_row *row = call->row;
    uint64_t from, to, self = (uint64_t)row->self_ticks, ticks = (uint64_t)row->inclusive_ticks;
    bool cut = window_cut(window, call, &from, &to), timed = row->inclusive_ticks != STORE_NULL;
    replay_fiber *fiber = reach(books, row, from, to);
    call_frame *frame = fiber->top;

    if (frame == fiber->frames)
        return;
    if (cut) {
        const edge_call *edge = map_get(&window->cut_calls, (uint64_t)call->id);

        self = edge ? self_of(row, edge->ticks, frame->child_ticks)
                    : self_of(row, to - from, frame->entered);
        window->stalls_unplaced |= !window->trace->facts.packed && timed && row->excluded_ticks > 0;
    }
    if (cut || !timed)
        ticks = self + frame->child_ticks;

    call_totals *totals = ledger_totals(&books->ledger, frame->node, row->thread_id);

    if (timed &&
        ledger_add_duration(&books->ledger, frame->node, totals, (uint64_t)row->inclusive_ticks))
        ledger_add_slow(&books->ledger, frame->node, row,
                        (uint64_t)(call->id - window->trace->first_call_id));
    /* A stack's time is timed_ticks + partial_ticks, so this takes back what was cut off. */
    totals->partial_ticks += timed ? ticks - (uint64_t)row->inclusive_ticks : ticks;
    totals->untimed_returns += !timed;
    totals->unwind_returns += (row->flags & CALL_UNWIND) != 0;
    totals->self_ticks += self;
    totals->child_calls += frame->child_calls;
    totals->once_ticks += ticks > frame->nested_ticks ? ticks - frame->nested_ticks : 0;
    totals->edge_once_ticks +=
        ticks > frame->edge_nested_ticks ? ticks - frame->edge_nested_ticks : 0;
    frame[-1].entered += to - from;
    frame->entered = -ticks; /* the fiber's clock stands at 0 */
    fiber_pop(fiber);

    edge_call *caller = window_open_call(window, row->fiber, frame[-1].node->key.id, from, to);

    if (caller) {
        caller->child_ticks += window->trace->facts.packed ? ticks : to - from;
        caller->child_calls++;
    }
}

static void open_ledger(window_books *books, bool continued)
{
    ledger_open(&books->ledger, &books->issues, continued);
    books->ledger.all_defined = true;
}

/* Empties the ledger into the tables, and pushes the fibers' frames again on a new one. */
static void renew_ledger(window_books *books)
{
    slot_array fibers = map_sorted(&books->fibers);

    ledger_flush(&books->ledger);

    call_ledger old = books->ledger;

    open_ledger(books, true);
    map_free(&books->nodes, NULL);
    for (size_t i = 0; i < fibers.count; i++) {
        replay_fiber *was = fibers.items[i].value, *fiber = fiber_new(&books->ledger, was->id);

        for (const call_frame *frame = was->frames + 1; frame <= was->top; frame++)
            push(books, fiber, (missing_frame){frame->node->key.id, frame->node->key.entry});
        for (size_t depth = 1; depth <= fiber_depth(fiber); depth++) {
            was->frames[depth].node = fiber->frames[depth].node;
            fiber->frames[depth] = was->frames[depth];
        }
        map_set(&books->fibers, fiber->id, fiber);
        fiber_free(was);
    }
    books->fiber = NULL;
    books->ledger_limit = books->ledger.bytes + LEDGER_BYTES;
    ledger_free(&old);
    ARRAY_FREE(&fibers);
}

static void add_open_calls(window_books *books)
{
    trace_window *window = books->window;
    bool packed = window->trace->facts.packed;

    for (size_t i = 0; i < window->open_calls.count; i++) {
        const edge_call *call = &window->open_calls.items[i];
        const replay_fiber *fiber = reach(books, &call->row, call->from, call->to);
        edge_call *caller = window_open_call(window, call->row.fiber,
                                             fiber->top->node->key.parent_id, call->from, call->to);

        if (caller) {
            caller->child_ticks += packed ? call->ticks : call->to - call->from;
            caller->child_calls++;
        }
    }
    for (size_t i = 0; i < window->open_calls.count; i++) {
        const edge_call *call = &window->open_calls.items[i];
        uint64_t start = (uint64_t)call->row.start_time;
        bool whole = call->from == start && call->to == start + (uint64_t)call->row.excluded_ticks;
        uint64_t self = whole ? (uint64_t)call->row.self_ticks
                              : self_of(&call->row, packed ? call->ticks : call->to - call->from,
                                        call->child_ticks);

        store_run(&books->store, "INSERT INTO window_open_frame VALUES (?, ?, ?)",
                  SQL_VALUES(SQL_INT(call->row.call_index), SQL_NUMBER(self),
                             SQL_NUMBER(call->child_calls)));
    }
}

bool window_add_totals(trace_window *window, error_info *error)
{
    window_books *books = memory_alloc(1, sizeof *books);
    const call_filter filter = {.from_ns = window->from_ns,
                                .to_ns = window->to_ns,
                                .trace_id = window->trace->facts.id,
                                .abandoned = true,
                                .no_open = true};
    call_cursor *cursor = calls_open(window->input, NULL, &filter);
    uint64_t calls = 0;

    books->window = window;
    books->store.database = window->input->database;
    books->store.error = error;
    books->store.trace_id = filter.trace_id;
    books->issues.store = &books->store;
    books->ledger_limit = LEDGER_BYTES;
    open_ledger(books, false);
    for (const run_call *call; !books->store.failed && (call = calls_next(cursor));) {
        add_call(books, call);
        if (books->ledger.bytes > books->ledger_limit || ++calls % FLUSH_CALLS == 0)
            renew_ledger(books);
    }
    add_open_calls(books);
    ledger_flush(&books->ledger);
    store_flush(&books->store);

    bool ok = calls_close(cursor, error) && !books->store.failed;

    map_free(&books->fibers, fiber_free);
    map_free(&books->nodes, NULL);
    ARRAY_FREE(&books->missing);
    ledger_free(&books->ledger);
    store_close(&books->store);
    free(books);
    return ok;
}
