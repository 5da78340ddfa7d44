/* Walks the traces, and turns each row that passes the filter into a run_call. */
#include "analysis/calls/calls_source.h"

#include "calls_open.sql.h"

typedef enum { NEXT_TRACE, COMPLETED, OPEN, SORTED, FINISHED } cursor_phase;

/* The latest call that was given on a fiber. */
typedef struct {
    int64_t depth, start_ns, end_ns;
} fiber_reach;

struct call_cursor {
    run_input input;
    const run_profile *profile;
    call_filter filter;
    run_traces traces;
    size_t next_trace;
    cursor_phase phase;
    call_scan *scan;
    run_query open_frames;
    call_sorter sorter;

    source_names names;
    int64_t from, to; /* the filter's, as timestamps, with some to spare */
    int64_t thread_row;
    const source_thread *thread; /* of thread_row; NULL if it is not chosen */
    pointer_map reaches;         /* by fiber, if abandoned calls are wanted */

    run_call call;
    call_row row;
};

static inline int64_t duration_ns(const call_cursor *cursor, int64_t ticks)
{
    return ticks == STORE_NULL ? -1 : ticks_to_ns(cursor->call.trace->scale, (uint64_t)ticks);
}

static inline bool find_owners(call_cursor *cursor, const call_row *row)
{
    if (row->thread_id != cursor->thread_row) {
        cursor->thread_row = row->thread_id;
        cursor->thread = map_get(&cursor->names.threads, (uint64_t)row->thread_id);
    }
    cursor->call.procedure = calls_find_procedure(&cursor->names, (uint64_t)row->procedure);
    return cursor->thread &&
           (!cursor->filter.procedure || cursor->call.procedure == cursor->filter.procedure);
}

static ALWAYS_INLINE void copy_row(call_cursor *cursor, const call_row *row)
{
    run_call *call = &cursor->call;

    call->row = row;
    call->thread_id = cursor->thread->id;
    call->fiber = row->fiber;
    call->depth = row->depth;
    call->stack_id = row->stack_id;
}

static ALWAYS_INLINE void copy_times(call_cursor *cursor, const call_row *row)
{
    run_call *call = &cursor->call;

    call->start_ns =
        row->start_time == STORE_NULL ? -1 : trace_axis_ns(call->trace, row->start_time, 0);
    call->inclusive_ns = duration_ns(cursor, row->inclusive_ticks);
    call->self_ns = duration_ns(cursor, row->self_ticks);
}

static fiber_reach *reach_of(call_cursor *cursor)
{
    return map_get_or_add(&cursor->reaches, (uint64_t)cursor->call.fiber, sizeof(fiber_reach));
}

/* A call that was left at an unknown time lasted for its self time, and until its last callee's
 * end. */
static void end_abandoned(call_cursor *cursor)
{
    run_call *call = &cursor->call;
    const fiber_reach *last = reach_of(cursor);

    call->end_ns =
        trace_axis_ns(call->trace, call->row->start_time, (uint64_t)call->row->self_ticks);
    if (last->depth > call->depth && last->start_ns >= call->start_ns &&
        last->end_ns > call->end_ns)
        call->end_ns = last->end_ns;
}

static inline bool is_plain(const call_row *row)
{
    return row->start_time != STORE_NULL && row->inclusive_ticks != STORE_NULL &&
           row->excluded_ticks == 0;
}

/* A block that ends one call of a window can hold a great many others. */
static inline bool is_far_outside(const call_cursor *cursor, const call_row *row)
{
    if (!is_plain(row))
        return false;
    return row->start_time > cursor->to ||
           (row->start_time < cursor->from &&
            (uint64_t)row->inclusive_ticks < (uint64_t)cursor->from - (uint64_t)row->start_time);
}

static inline unsigned completed_flags(const call_cursor *cursor, const call_row *row)
{
    return ((unsigned)row->flags &
            (CALL_UNWIND | CALL_UNMATCHED | CALL_INHERITED | CALL_INDIRECT)) |
           (row->start_time > cursor->call.trace->unmarked_from && row->depth ? CALL_INDIRECT : 0) |
           (row->fiber != cursor->thread->own_fiber ? CALL_ON_FIBER : 0);
}

/* Fills in the call, and returns whether the filter wants it. */
static ALWAYS_INLINE bool accept(call_cursor *cursor, const call_row *row, unsigned flags)
{
    const call_filter *filter = &cursor->filter;
    run_call *call = &cursor->call;
    bool timed = row->inclusive_ticks != STORE_NULL;

    if (!find_owners(cursor, row))
        return false;
    copy_row(cursor, row);
    copy_times(cursor, row);
    call->flags = flags | (timed ? 0 : CALL_UNTIMED);
    if (row->start_time == STORE_NULL) {
        call->flags |= (unsigned)row->flags & (CALL_UNWIND | CALL_UNMATCHED);
        call->end_ns = -1;
        return filter->startless;
    }
    call->flags |= completed_flags(cursor, row);
    if (row->excluded_ticks != STORE_NULL)
        call->end_ns = trace_axis_ns(call->trace, row->start_time,
                                     (uint64_t)row->excluded_ticks +
                                         (uint64_t)(timed ? row->inclusive_ticks : 0));
    else if (filter->abandoned)
        end_abandoned(cursor);
    else
        return false;
    if ((call->end_ns <= filter->from_ns && call->start_ns < filter->from_ns) ||
        call->start_ns >= filter->to_ns)
        return false;
    if (filter->abandoned)
        *reach_of(cursor) = (fiber_reach){call->depth, call->start_ns, call->end_ns};
    return call->end_ns - call->start_ns >= filter->min_ns || flags & CALL_OPEN;
}

static __attribute__((noinline)) void start_trace(call_cursor *cursor, const run_trace *trace)
{
    const call_filter *filter = &cursor->filter;
    source_names *names = &cursor->names;

    cursor->call.trace = trace;
    calls_free_names(names);
    map_free(&cursor->reaches, free);
    calls_load_names(&cursor->input, cursor->profile, filter, trace->id, names);
    if (!names->thread_rows.count || (filter->procedure && !names->wanted_numbers.count) ||
        (trace->format2 && !filter->startless))
        return;

    /* The ends have two nanoseconds to spare, for rounding. */
    scan_range range = {
        .trace_id = trace->id,
        .packed = trace->packed,
        .first_id = trace->first_call_id,
        .last_id = trace->last_call_id,
        .from = trace_timestamp_at(trace, filter->from_ns ? (double)(filter->from_ns - 2) / 1e9
                                                          : -INFINITY),
        .to = trace_timestamp_at(
            trace, filter->to_ns < LATEST_NS ? (double)(filter->to_ns + 2) / 1e9 : INFINITY),
        .thread_ids = filter->thread_id || cursor->input.thread ? names->thread_rows.items : NULL,
        .thread_count = names->thread_rows.count,
        .procedures = names->wanted_numbers.items,
        .procedure_count = names->wanted_numbers.count,
        .no_stacks = filter->no_stacks,
    };

    cursor->from = range.from;
    cursor->to = range.to;
    cursor->thread_row = 0;
    scan_start(cursor->scan, &range);
    cursor->phase = COMPLETED;
}

static void end_completed(call_cursor *cursor)
{
    if (scan_status_code(cursor->scan) != SQLITE_OK) {
        query_fail(cursor->input.database, scan_status_code(cursor->scan));
        cursor->phase = FINISHED;
        return;
    }
    cursor->open_frames = query_start(&cursor->input, calls_open_sql);
    query_bind_integer(&cursor->open_frames, ":trace", cursor->call.trace->id);
    cursor->phase = OPEN;
}

static ALWAYS_INLINE bool next_completed(call_cursor *cursor)
{
    for (const call_row *row; (row = scan_next(cursor->scan, &cursor->call.id));)
        if (!is_far_outside(cursor, row) && accept(cursor, row, 0))
            return true;
    end_completed(cursor);
    return false;
}

static __attribute__((noinline)) bool next_open(call_cursor *cursor)
{
    cursor->call.id = 0;
    while (!cursor->filter.no_open && query_next(&cursor->open_frames)) {
        call_row_read(&cursor->row, cursor->open_frames.statement, 0);
        if (accept(cursor, &cursor->row, CALL_OPEN))
            return true;
    }
    cursor->phase = SORTED;
    query_close(&cursor->open_frames);
    return false;
}

static __attribute__((noinline)) bool next_sorted(call_cursor *cursor)
{
    if (sorter_next(&cursor->sorter, &cursor->call, &cursor->row)) {
        find_owners(cursor, &cursor->row);
        copy_row(cursor, &cursor->row);
        copy_times(cursor, &cursor->row);
        return true;
    }
    sorter_free(&cursor->sorter);
    cursor->phase = NEXT_TRACE;
    return false;
}

static __attribute__((noinline)) const run_call *next_of_any_kind(call_cursor *cursor)
{
    for (;;) {
        if (cursor->phase == COMPLETED ? next_completed(cursor)
                                       : cursor->phase == OPEN && next_open(cursor)) {
            if (!cursor->filter.by_start)
                return &cursor->call;
            if (!sorter_add(&cursor->sorter, &cursor->call))
                cursor->phase = FINISHED;
        } else if (cursor->phase == SORTED && next_sorted(cursor)) {
            return &cursor->call;
        } else if (cursor->phase == NEXT_TRACE && cursor->next_trace < cursor->traces.count) {
            start_trace(cursor, &cursor->traces.items[cursor->next_trace++]);
        } else if (cursor->phase == NEXT_TRACE || cursor->phase == FINISHED) {
            return NULL;
        }
    }
}

/* Goes on from a row that the scan has given, or from its end. */
static __attribute__((noinline)) const run_call *next_after(call_cursor *cursor,
                                                            const call_row *row)
{
    if (!row)
        end_completed(cursor);
    return row && accept(cursor, row, 0) ? &cursor->call : next_of_any_kind(cursor);
}

/* The fast path: a timed call with no excluded time, in a pass that wants only ticks. */
const run_call *calls_next(call_cursor *cursor)
{
    if (cursor->phase != COMPLETED || !cursor->filter.in_ticks)
        return next_of_any_kind(cursor);

    const call_row *row = scan_next(cursor->scan, &cursor->call.id);

    if (row && is_plain(row) && find_owners(cursor, row)) {
        copy_row(cursor, row);
        cursor->call.flags = completed_flags(cursor, row) | CALL_IN_TICKS;
        return &cursor->call;
    }
    return next_after(cursor, row);
}

call_cursor *calls_open(const run_input *input, const run_profile *profile,
                        const call_filter *filter)
{
    call_cursor *cursor = memory_alloc(1, sizeof *cursor);

    *cursor = (call_cursor){
        .input = *input, .profile = profile, .filter = *filter, .scan = scan_open(input->database)};
    if (!filter->to_ns)
        cursor->filter.to_ns = INT64_MAX;
    if (filter->whole_run) {
        cursor->input.thread = NULL;
    } else if (input->windowed) {
        cursor->filter.from_ns = ns_max(cursor->filter.from_ns, input->from_ns);
        cursor->filter.to_ns = ns_min(cursor->filter.to_ns, input->to_ns);
    }
    /* These have to know the times. */
    if (cursor->filter.from_ns || cursor->filter.to_ns < LATEST_NS || filter->min_ns ||
        filter->abandoned || filter->by_start)
        cursor->filter.in_ticks = false;
    traces_load(input, filter->trace_id, &cursor->traces);
    return cursor;
}

double calls_bound(const run_input *input, const call_filter *filter)
{
    call_cursor *cursor = calls_open(input, NULL, filter);
    double calls = 0;

    for (size_t i = 0; i < cursor->traces.count; i++) {
        cursor->phase = NEXT_TRACE;
        start_trace(cursor, &cursor->traces.items[i]);
        if (cursor->phase == COMPLETED)
            calls += scan_skip(cursor->scan);
    }
    calls_close(cursor);
    return calls;
}

void calls_close(call_cursor *cursor)
{
    query_close(&cursor->open_frames);
    sorter_free(&cursor->sorter);
    scan_close(cursor->scan);
    calls_free_names(&cursor->names);
    ARRAY_FREE(&cursor->traces);
    map_free(&cursor->reaches, free);
    free(cursor);
}

int64_t calls_own_ns(id_map *callees, const run_call *call, int64_t inside_ns)
{
    uint64_t fiber = (uint64_t)call->trace->id << 20 ^ (uint64_t)call->fiber;
    size_t *below = id_map_at(callees, id_pair(fiber, (uint64_t)call->depth + 1));
    int64_t own_ns = inside_ns - (int64_t)*below;

    *below = 0;
    *id_map_at(callees, id_pair(fiber, (uint64_t)call->depth)) += (size_t)inside_ns;
    return ns_max(own_ns, 0);
}
