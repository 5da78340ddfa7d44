/* The page's one pass over the calls. This thread unpacks a batch while a helper draws the last. */
#include "output/html/timeline.h"

#include "analysis/calls/calls.h"
#include "support/worker.h"

enum { BATCH_CALLS = 32768, NEAR_CALLS = 64 };

/* As little of a call as drawing it takes, since this passes from one core to the other. */
typedef struct {
    const run_trace *trace;
    const profile_procedure *procedure;
    int64_t arrival; /* as in a call_place, for a call that ended */
    int64_t start_ns, end_ns;
    int64_t inclusive_ns; /* -1 if it is untimed */
    uint32_t thread_id, depth;
    int32_t place;
    int16_t lane; /* -1 for none */
    uint8_t marks;
    bool in_ticks; /* the start and the inclusive time still are */
} drawn_call;

typedef struct {
    timeline *line;
    size_t count;
    drawn_call calls[BATCH_CALLS];
} drawn_batch;

static int64_t excluded_ns(const drawn_call *call)
{
    int64_t ns = call->end_ns - call->start_ns - call->inclusive_ns;

    return call->inclusive_ns < 0 ? 0 : ns;
}

static void add_bar(bar_series *series, const drawn_call *call)
{
    call_bar *bar = bars_add(series, call->inclusive_ns);

    series->is_unordered |= call->start_ns < series->next_start_ns;
    series->next_start_ns = call->start_ns + 1;
    if (bar)
        *bar = (call_bar){.place = {call->procedure, call->start_ns, call->trace->id, call->arrival,
                                    series->calls},
                          .duration_ns = call->inclusive_ns,
                          .excluded_ns = excluded_ns(call),
                          .thread_id = call->thread_id,
                          .depth = call->depth,
                          .is_unwound = call->marks & MARK_UNWOUND};
}

static uint8_t marks_of(const run_call *call)
{
    return (call->flags & CALL_UNWIND ? MARK_UNWOUND : 0) |
           (call->flags & CALL_OPEN ? MARK_OPEN : 0) |
           (call->flags & CALL_INDIRECT ? MARK_INDIRECT : 0) |
           (call->flags & CALL_INHERITED ? MARK_INHERITED : 0);
}

static void add_call(timeline *line, const drawn_call *call)
{
    bool is_cut = call->inclusive_ns < 0;

    if (!is_cut && call->place != NOT_LISTED)
        add_bar(&line->chart.procedures.items[call->place], call);
    if (call->lane < 0)
        return;
    if (call->depth >= PAGE_TIMELINE_DEPTH)
        line->too_deep++;
    else if (is_cut && line->cut_spans++ >= PAGE_CUT_SPANS)
        line->cut_left_out++;
    else
        levels_add(&line->levels, (size_t)call->lane,
                   &(span){call->start_ns, call->end_ns, call->end_ns - call->start_ns,
                           excluded_ns(call), 1, call->place, (uint16_t)call->depth, call->marks});
}

static void to_nanoseconds(const drawn_call *call, drawn_call *out)
{
    const run_trace *trace = call->trace;
    int64_t start = call->start_ns;
    uint64_t ticks = (uint64_t)call->inclusive_ns;

    *out = *call;
    if (!call->in_ticks)
        return;
    out->start_ns = trace_axis_ns(trace, start, 0);
    out->end_ns = trace_axis_ns(trace, start, ticks);
    out->inclusive_ns = ticks_to_ns(trace->scale, ticks);
}

/* On the helper's thread, which meanwhile has all of the timeline but its lanes. */
static void add_batch(void *context)
{
    const drawn_batch *batch = context;
    drawn_call calls[NEAR_CALLS];

    for (size_t first = 0; first < batch->count; first += NEAR_CALLS) {
        size_t count = batch->count - first < NEAR_CALLS ? batch->count - first : NEAR_CALLS;

        /* A loop of its own, or the drawing's branches would stall the multiplications. */
        for (size_t i = 0; i < count; i++)
            to_nanoseconds(&batch->calls[first + i], &calls[i]);
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(&batch->calls[(first + NEAR_CALLS + i) % BATCH_CALLS]);
            add_call(batch->line, &calls[i]);
        }
    }
}

static void fill_batch(drawn_batch *batch, call_cursor *cursor, const report_page *page,
                       lane_table *lanes)
{
    size_t count = 0;

    for (const run_call *call; count < BATCH_CALLS && (call = calls_next(cursor));) {
        size_t lane = lanes_find(lanes, call->thread_id, call->fiber);
        bool in_ticks = call->flags & CALL_IN_TICKS;

        batch->calls[count++] =
            (drawn_call){call->trace,
                         call->procedure,
                         call->id,
                         in_ticks ? call->row->start_time : call->start_ns,
                         call->end_ns,
                         in_ticks ? call->row->inclusive_ticks : call->inclusive_ns,
                         (uint32_t)call->thread_id,
                         (uint32_t)call->depth,
                         page_place_of(page, call->procedure),
                         (int16_t)(lane == NO_LANE ? -1 : (int)lane),
                         marks_of(call),
                         in_ticks};
    }
    batch->count = count;
}

void timeline_add_calls(timeline *line)
{
    const loaded_run *run = line->page->run;
    call_cursor *cursor =
        calls_open(&run->input, &run->profile, &(call_filter){.no_stacks = true, .in_ticks = true});
    drawn_batch *batches = memory_alloc(2, sizeof *batches), *batch = NULL;
    lane_table lanes = line->lanes; /* off the cache lines that the helper writes */
    const report_page *page = line->page;
    worker *helper = worker_start();

    for (size_t turn = 0; !batch || batch->count == BATCH_CALLS; turn++) {
        batch = &batches[turn % 2];
        batch->line = line;
        fill_batch(batch, cursor, page, &lanes);
        worker_give(helper, add_batch, batch);
    }
    worker_stop(helper);
    line->lanes = lanes;
    free(batches);
    levels_finish(&line->levels);
    calls_close(cursor);
}
