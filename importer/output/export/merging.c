/* Tries ever longer limits, until the slices are few enough. A try ends as soon as they are not.
 *
 * Calls come as they end, so a row of short calls waits until their caller turns out to be long. */
#include "output/export/merging.h"

#include "support/map.h"

enum { MOST_SLICES = 500000, FIRST_LIMIT_NS = 100 };

/* The rows of one fiber that wait, deepest last. */
typedef ARRAY_OF(nested_call) waiting_rows;

static void add_slice(merged_timeline *merged, nested_call slice)
{
    if (slice.call.merged_calls > 1) {
        slice.call = (timeline_call){.merged_calls = slice.call.merged_calls};
        merged->merged_calls += slice.call.merged_calls;
        merged->merged_slices++;
    } else {
        slice.call.merged_calls = 0;
    }
    slice.first_inside = merged->slices.count; /* for the sort */
    *ARRAY_PUSH(&merged->slices) = slice;
}

static void end_rows(merged_timeline *merged, waiting_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        add_slice(merged, rows->items[i]);
    rows->count = 0;
}

static nested_call *last_of(const waiting_rows *rows)
{
    return rows->count ? &rows->items[rows->count - 1] : NULL;
}

static void add_call(merged_timeline *merged, waiting_rows *rows, const run_call *call)
{
    nested_call next = nesting_call_of(call), *last = NULL;

    if (call->end_ns - call->start_ns >= merged->shortest_ns || call->flags & CALL_UNTIMED) {
        end_rows(merged, rows);
        add_slice(merged, next);
        return;
    }
    next.call.merged_calls = 1;
    for (; (last = last_of(rows)) && last->depth > next.depth && last->start_ns >= next.start_ns;
         rows->count--)
        next.call.merged_calls += last->call.merged_calls;
    /* A long gap is the caller's own time, and must show as that. */
    if (last && (last->depth > next.depth || next.start_ns - last->end_ns >= merged->shortest_ns))
        end_rows(merged, rows);
    if ((last = last_of(rows)) && last->depth == next.depth) {
        last->end_ns = next.end_ns;
        last->call.merged_calls += next.call.merged_calls;
    } else {
        *ARRAY_PUSH(rows) = next;
    }
}

static void end_trace(merged_timeline *merged, pointer_map *fibers)
{
    slot_array all = map_sorted(fibers);

    for (size_t i = 0; i < all.count; i++)
        end_rows(merged, all.items[i].value);
    ARRAY_FREE(&all);
    map_free(fibers, map_release_array);
}

/* Returns whether the slices are few enough, or else cannot be fewer. */
static bool try_limit(merged_timeline *merged)
{
    size_t most = merged->shortest_ns < LATEST_NS / 10 ? MOST_SLICES : SIZE_MAX;
    const run_trace *trace = NULL;
    pointer_map fibers = {0};

    merged->slices.count = 0;
    merged->merged_calls = merged->merged_slices = 0;
    for (const run_call *call;
         merged->slices.count <= most && (call = calls_next(merged->cursor));) {
        if (call->trace != trace)
            end_trace(merged, &fibers);
        trace = call->trace;

        waiting_rows *rows = map_get_or_add(&fibers, (uint64_t)call->fiber, sizeof *rows);

        if (call->procedure)
            add_call(merged, rows, call);
    }
    end_trace(merged, &fibers);
    return merged->slices.count <= most;
}

/* A cursor's traces stand in one array, in its order. */
DEFINE_ORDER(by_start, nested_call, COMPARE(a->trace, b->trace), COMPARE(a->fiber, b->fiber),
             COMPARE(a->start_time, b->start_time), COMPARE(a->first_inside, b->first_inside));

static bool has_too_many(const loaded_run *run, call_filter filter)
{
    int64_t calls = 0;

    if (run->profile.calls <= MOST_WHOLE_CALLS ||
        calls_bound(&run->input, &filter) <= (double)MOST_WHOLE_CALLS)
        return false;
    filter.no_stacks = filter.in_ticks = true;

    call_cursor *cursor = calls_open(&run->input, NULL, &filter);

    while (calls <= MOST_WHOLE_CALLS && calls_next(cursor))
        calls++;
    calls_close(cursor);
    return calls > MOST_WHOLE_CALLS;
}

void merging_load(const loaded_run *run, call_filter filter, merged_timeline *merged)
{
    filter.by_start = false;
    if (!has_too_many(run, filter))
        return;
    for (int step = 0;; step++) {
        /* 1, 2, 5, 10 and so on */
        merged->shortest_ns =
            !step ? FIRST_LIMIT_NS : merged->shortest_ns / 2 * (step % 3 == 2 ? 5 : 4);
        merged->cursor = calls_open(&run->input, &run->profile, &filter);
        if (try_limit(merged))
            break;
        calls_close(merged->cursor);
    }
    ARRAY_SORT(&merged->slices, by_start);
}

void merging_free(merged_timeline *merged)
{
    ARRAY_FREE(&merged->slices);
    if (merged->cursor)
        calls_close(merged->cursor);
}
