/* Makes the one pass over the calls, which fills the levels of zoom and the bars, and writes both.
 */
#include "analysis/calls.h"
#include "analysis/quantity.h"
#include "output/html/bars.h"
#include "output/html/lanes.h"
#include "output/html/levels.h"
#include "output/html/marks.h"
#include "support/worker.h"

#include "timeline_frames.sql.h"
#include "timeline_marks.sql.h"

typedef struct {
    report_page *page;
    lane_table lanes;
    zoom_levels levels;
    bar_chart chart;
    int64_t cut_spans;
    int64_t too_deep, cut_left_out;
} timeline;

enum { BATCH_CALLS = 32768, NEAR_CALLS = 64 };

/* As little of a call as drawing it takes, since this passes from one core to the other. */
typedef struct {
    const call_trace *trace; /* if not NULL, the start and the inclusive time are still in ticks */
    int64_t start_ns, end_ns;
    int64_t inclusive_ns; /* -1 if it is untimed */
    uint32_t thread_id, depth;
    int32_t place;
    int16_t lane; /* -1 for none */
    uint16_t marks;
} drawn_call;

typedef struct {
    timeline *line;
    size_t count;
    drawn_call calls[BATCH_CALLS];
} drawn_batch;

static void add_bar(bar_series *series, const drawn_call *call)
{
    call_bar *bar = bars_add(series, call->inclusive_ns);

    if (bar)
        *bar = (call_bar){call->start_ns, call->inclusive_ns,
                          call->end_ns - call->start_ns - call->inclusive_ns, call->thread_id,
                          call->depth};
}

static uint16_t marks_of(const run_call *call)
{
    return (call->flags & CALL_UNWIND ? MARK_UNWOUND : 0) |
           (call->flags & CALL_OPEN ? MARK_OPEN : 0) |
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
                   &(span){call->start_ns, call->end_ns, call->end_ns - call->start_ns, 1,
                           call->place, (uint16_t)call->depth, call->marks});
}

static void to_nanoseconds(const drawn_call *call, drawn_call *out)
{
    const call_trace *trace = call->trace;
    int64_t start = call->start_ns;
    uint64_t ticks = (uint64_t)call->inclusive_ns;

    *out = *call;
    if (!trace)
        return;
    out->start_ns = calls_axis_ns(trace, start, 0);
    out->end_ns = calls_axis_ns(trace, start, ticks);
    out->inclusive_ns = ticks_to_ns(trace->scale, ticks);
}

/* On the helper's thread, which meanwhile has all of the timeline but its lanes. */
static void add_batch(void *context)
{
    const drawn_batch *batch = context;
    drawn_call calls[NEAR_CALLS];

    for (size_t first = 0; first < batch->count; first += NEAR_CALLS) {
        size_t count = batch->count - first < NEAR_CALLS ? batch->count - first : NEAR_CALLS;

        /* Apart from the drawing, whose branches would keep the multiplications from overlapping.
         */
        for (size_t i = 0; i < count; i++)
            to_nanoseconds(&batch->calls[first + i], &calls[i]);
        for (size_t i = 0; i < count; i++)
            add_call(batch->line, &calls[i]);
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
            (drawn_call){in_ticks ? call->trace : NULL,
                         in_ticks ? call->row->start_time : call->start_ns,
                         call->end_ns,
                         in_ticks ? call->row->inclusive_ticks : call->inclusive_ns,
                         (uint32_t)call->thread_id,
                         (uint32_t)call->depth,
                         page_place_of(page, call->procedure),
                         (int16_t)(lane == NO_LANE ? -1 : (int)lane),
                         marks_of(call)};
    }
    batch->count = count;
}

static bool add_calls(timeline *line, error_info *error)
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
    return calls_close(cursor, error);
}

static bool add_frames(timeline *line, error_info *error)
{
    run_query query = page_query(line->page, timeline_frames_sql);

    while (query_next(&query)) {
        call_bar frame = {.thread_id = query_integer(&query)};

        frame.start_ns = seconds_to_ns(query_number(&query));
        frame.duration_ns = seconds_to_ns(query_number(&query));
        frame.depth = query_integer(&query);
        lanes_add_note(&line->lanes, frame.thread_id);

        call_bar *bar = bars_add(&line->chart.frames, frame.duration_ns);
        if (bar)
            *bar = frame;
    }
    if (line->chart.frames.each > 1)
        page_note(line->page, "Only the longest of each %s is drawn.",
                  format_counted(line->chart.frames.each, "frame").text);
    return query_finish(&query, error);
}

static bool write_marks(timeline *line, error_info *error)
{
    json_writer *json = &line->page->json;
    run_query query = page_query(line->page, timeline_marks_sql);
    int64_t marks = 0;

    query_bind_integer(&query, ":limit", line->lanes.threads ? PAGE_MARKS : 0);
    json_begin_array(json, "marks");
    while (query_next(&query)) {
        int64_t thread_id = query_integer(&query);

        lanes_add_note(&line->lanes, thread_id);
        json_begin_array(json, NULL);
        json_integer(json, NULL, thread_id);
        page_time(json, NULL, query_number(&query));
        page_text(json, NULL, query_text(&query), PAGE_LABEL_BYTES);
        json_end_array(json);
        marks = query_integer(&query);
    }
    json_end_array(json);
    if (marks > PAGE_MARKS)
        page_note(line->page, "Left out: %s, which v_nxp_marks has.",
                  format_counted(marks - PAGE_MARKS, "mark").text);
    return query_finish(&query, error);
}

static void write_lane(timeline *line, size_t index)
{
    json_writer *json = &line->page->json;
    const timeline_lane *lane = &line->lanes.lanes.items[index];
    const zoom_levels *levels = &line->levels;

    if (!lane->has_notes && !spans_count(&levels->whole, index))
        return;
    json_begin_object(json, NULL);
    json_text(json, "label", lane->label);
    json_integer(json, "threadId", lane->thread_id);
    spans_write(&levels->whole, index, json, "spans");
    json_begin_array(json, "closeUps");
    for (size_t i = 0; i < levels->close_ups.count; i++)
        spans_write(&levels->close_ups.items[i].spans, index, json, NULL);
    json_end_array(json);
    json_end_object(json);
}

static void write_levels(timeline *line)
{
    json_writer *json = &line->page->json;

    json_integer(json, "resolution", line->levels.whole.resolution_ns);
    json_begin_array(json, "closeUps");
    for (size_t i = 0; i < line->levels.close_ups.count; i++) {
        const close_up *level = &line->levels.close_ups.items[i];

        json_begin_object(json, NULL);
        json_integer(json, "start", level->start_ns);
        json_integer(json, "end", level->end_ns);
        json_integer(json, "resolution", level->spans.resolution_ns);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "lanes");
    for (size_t i = 0; i < line->lanes.lanes.count; i++)
        write_lane(line, i);
    json_end_array(json);
}

static void note_thinning(const timeline *line)
{
    report_page *page = line->page;
    int64_t dropped = (int64_t)line->levels.whole.dropped_calls + line->cut_left_out;

    if (line->levels.whole.resolution_ns)
        page_note(page,
                  "Calls shorter than %s are drawn without their callees, and merged with short "
                  "neighbours into pale runs.",
                  format_seconds((double)line->levels.whole.resolution_ns / 1e9).text);
    if (line->levels.close_ups.count)
        page_note(page, "A zoom shows more around %s.",
                  format_counted((int64_t)line->levels.close_ups.count, "slow call").text);
    if (line->too_deep)
        page_note(page, "Left out: %s deeper than %d levels.",
                  format_counted(line->too_deep, "call").text, PAGE_TIMELINE_DEPTH);
    if (line->lanes.threads_left_out)
        page_note(page, "Left out: the least busy %s, which --thread can pick.",
                  format_counted(line->lanes.threads_left_out, "thread").text);
    if (line->lanes.fibers_left_out)
        page_note(page, "Left out: fibers after the first %d.", PAGE_FIBERS);
    if (dropped)
        page_note(page, "Left out for lack of room: %s.", format_counted(dropped, "call").text);
}

static void note_limits(const timeline *line)
{
    report_page *page = line->page;
    const run_health *health = &page->run->health;

    if (health->format2_traces)
        page_note(page, "Format 2 has no start times, so it has no timeline.");
    if (!health->traces)
        page_note(page, "Samples alone hold no calls, so there is no timeline.");
    if (health->count_traces)
        page_note(page, "Count mode times no call, so it has no timeline.");
    else if (health->totals_only_traces)
        page_note(page, "A trace that was imported with -totals-only has no timeline.");
    if (line->lanes.threads && health->untimed_calls)
        page_note(page, "Untimed calls are not drawn.");
    if (line->lanes.threads && health->stalls)
        page_note(page, "Spans include the %s that the profiler held threads up.",
                  format_seconds(health->stall_seconds).text);
    if (line->lanes.lanes.count > line->lanes.threads)
        page_note(page, "A fiber's call stands on the thread where it ended, and spans the time "
                        "that it was suspended.");
}

/* The part of the close-ups and the bars that the page still has room for. */
static double affordable_part(const report_page *page)
{
    int64_t tuples = (PAGE_DATA_BYTES - (int64_t)page->json.out.size) / PAGE_TUPLE_BYTES;
    int64_t spare = tuples - PAGE_SPANS - PAGE_BARS_EACH;
    int wanted = PAGE_CLOSE_UPS * PAGE_CLOSE_UP_SPANS + PAGE_BARS;

    return fmin(fmax((double)spare / wanted, 0), 1);
}

bool page_write_timeline(report_page *page, error_info *error)
{
    timeline line = {.page = page};
    double part = affordable_part(page);
    bool wanted = !page->options.no_timeline;
    bool ok = !wanted || lanes_load(page, &line.lanes, error);

    bars_plan(page, (size_t)(part * (int)PAGE_BARS), &line.chart);
    if (ok && line.lanes.threads)
        ok = levels_plan(page, (size_t)(part * (int)PAGE_CLOSE_UPS), &line.levels, error) &&
             add_calls(&line, error) && add_frames(&line, error);
    json_begin_object(&page->json, "timeline");
    ok = ok && write_marks(&line, error);
    write_levels(&line);
    if (wanted) {
        note_thinning(&line);
        note_limits(&line);
    } else {
        page_note(page, "This report was made with --no-timeline.");
    }
    page_end_section(page);
    bars_write(page, &line.chart);
    bars_free(&line.chart);
    levels_free(&line.levels);
    lanes_free(&line.lanes);
    return ok;
}
