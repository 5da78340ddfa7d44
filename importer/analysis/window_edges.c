/* Measures the calls at a window's edges.
 *
 * A row says how long a call was stalled or suspended, but not when. Packed events say that too, so
 * one pass over the window's blocks reads each fiber's clock at the ends of those calls. */
#include "analysis/window_totals.h"

/* A moment at which a fiber's clock is wanted: one end of an edge call. */
typedef struct {
    uint64_t time;
    edge_call *call;
    bool is_end;
} clock_probe;

typedef struct {
    ARRAY_OF(clock_probe) probes; /* in order of time */
    size_t next;
    uint64_t ticks; /* for which it has run so far */
} fiber_clock;

static void add_probes(pointer_map *clocks, edge_call *call)
{
    fiber_clock *clock = map_get(clocks, (uint64_t)call->row.fiber);

    if (call->row.inclusive_ticks != STORE_NULL && call->row.excluded_ticks == 0) {
        call->ticks = call->to - call->from;
        return;
    }
    if (!clock)
        map_set(clocks, (uint64_t)call->row.fiber, clock = memory_alloc(1, sizeof *clock));
    *ARRAY_PUSH(&clock->probes) = (clock_probe){call->from, call, false};
    *ARRAY_PUSH(&clock->probes) = (clock_probe){call->to, call, true};
}

static int compare_times(const void *left, const void *right)
{
    return COMPARE(((const clock_probe *)left)->time, ((const clock_probe *)right)->time);
}

static void run_clock(fiber_clock *clock, uint64_t from, uint64_t to)
{
    for (; clock->next < clock->probes.count; clock->next++) {
        const clock_probe *probe = &clock->probes.items[clock->next];
        uint64_t reading = clock->ticks + (probe->time > from ? probe->time - from : 0);

        if (probe->time > to)
            break;
        probe->call->ticks += probe->is_end ? reading : -reading;
    }
    clock->ticks += to - from;
}

static void on_running(void *clocks, uint32_t fiber, uint64_t from, uint64_t to)
{
    fiber_clock *clock = map_get(clocks, fiber);

    if (clock)
        run_clock(clock, from, to);
}

static void finish_clock(void *clock)
{
    run_clock(clock, UINT64_MAX, UINT64_MAX);
    ARRAY_FREE(&((fiber_clock *)clock)->probes);
    free(clock);
}

static bool measure(trace_window *window, error_info *error)
{
    pointer_map clocks = {0};
    slot_array cut = map_sorted(&window->cut_calls);
    call_scan *scan = scan_open(window->input->database);
    int64_t id;

    for (size_t i = 0; i < cut.count; i++)
        add_probes(&clocks, cut.items[i].value);
    for (size_t i = 0; i < window->open_calls.count; i++)
        add_probes(&clocks, &window->open_calls.items[i]);

    slot_array fibers = map_sorted(&clocks);

    for (size_t i = 0; i < fibers.count; i++)
        ARRAY_SORT(&((fiber_clock *)fibers.items[i].value)->probes, compare_times);
    scan_start(scan, &(scan_range){.trace_id = window->trace->facts.id,
                                   .packed = true,
                                   .last_id = INT64_MAX,
                                   .from = store_number(window->from),
                                   .to = store_number(window->to),
                                   .no_stacks = true,
                                   .on_running = on_running,
                                   .context = &clocks});
    while (fibers.count && scan_next(scan, &id))
        continue;

    int status = scan_status_code(scan);

    scan_close(scan);
    map_free(&clocks, finish_clock);
    ARRAY_FREE(&fibers);
    ARRAY_FREE(&cut);
    return status == SQLITE_OK || input_fail(window->input->database, status, error);
}

static bool collect(trace_window *window, call_filter filter, error_info *error)
{
    filter.trace_id = window->trace->facts.id;
    filter.no_stacks = true;

    call_cursor *cursor = calls_open(window->input, NULL, &filter);

    for (const run_call *call; (call = calls_next(cursor));) {
        edge_call edge = {.row = *call->row};

        window_cut(window, call, &edge.from, &edge.to);
        if (call->flags & CALL_OPEN) {
            *ARRAY_PUSH(&window->open_calls) = edge;
        } else if (!map_get(&window->cut_calls, (uint64_t)call->id)) {
            edge_call *kept = memory_alloc(1, sizeof *kept);

            *kept = edge;
            map_set(&window->cut_calls, (uint64_t)call->id, kept);
        }
    }
    return calls_close(cursor, error);
}

static int compare_places(const void *left, const void *right)
{
    const call_row *a = &((const edge_call *)left)->row, *b = &((const edge_call *)right)->row;

    return a->fiber != b->fiber         ? COMPARE(a->fiber, b->fiber)
           : a->stack_id != b->stack_id ? COMPARE(a->stack_id, b->stack_id)
                                        : COMPARE(a->start_time, b->start_time);
}

bool window_find_edges(trace_window *window, error_info *error)
{
    const int64_t ends[] = {window->from_ns, window->to_ns};
    bool packed = window->trace->facts.packed;
    bool ok = collect(
        window, (call_filter){.from_ns = ends[0], .to_ns = ends[1], .only_open = true}, error);

    ARRAY_SORT(&window->open_calls, compare_places);
    for (size_t i = 0; ok && packed && i < COUNT_OF(ends); i++)
        ok = collect(window,
                     (call_filter){.from_ns = ends[i] - 1, .to_ns = ends[i] + 1, .no_open = true},
                     error);
    return ok && (!packed || measure(window, error));
}

edge_call *window_open_call(const trace_window *window, int64_t fiber, int64_t stack_id,
                            uint64_t from, uint64_t to)
{
    edge_call key = {
        .row = {.fiber = fiber, .stack_id = stack_id, .start_time = store_number(from)}};
    size_t low = 0, high = window->open_calls.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_places(&window->open_calls.items[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }

    edge_call *call = low ? &window->open_calls.items[low - 1] : NULL;

    return call && call->row.fiber == fiber && call->row.stack_id == stack_id && to <= call->to
               ? call
               : NULL;
}

void window_free_edges(trace_window *window)
{
    ARRAY_FREE(&window->open_calls);
    map_free(&window->cut_calls, free);
}
