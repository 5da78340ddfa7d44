/* Streams every timed call through spans.h, and writes what is left. */
#include "analysis/quantity.h"
#include "output/html/lanes.h"
#include "output/html/marks.h"
#include "output/html/spans.h"

#include "timeline_calls.sql.h"
#include "timeline_open_frames.sql.h"
#include "timeline_procedures.sql.h"
#include "timeline_traces.sql.h"

typedef struct {
    int64_t id, first_call_id, last_call_id, first_timestamp;
    double ticks_per_second, offset_seconds;
    id_map places; /* by procedure number: its place in the page's list plus one */
} timeline_trace;

typedef struct {
    report_page *page;
    lane_table lanes;
    span_set spans;
    int64_t open_spans;
    int64_t too_deep, open_left_out;
} timeline;

static int64_t axis_ns(const timeline_trace *trace, double timestamp)
{
    double ticks = timestamp - (double)trace->first_timestamp;

    return seconds_to_ns(trace->offset_seconds + ticks / trace->ticks_per_second);
}

static void add_row(timeline *line, timeline_trace *trace, run_query *query, uint16_t mark)
{
    int64_t thread_id = query_integer(query);
    size_t lane = lanes_find(&line->lanes, thread_id, query_integer(query));
    int64_t depth = query_integer(query);

    if (lane == NO_LANE)
        return;
    if (depth >= PAGE_TIMELINE_DEPTH) {
        line->too_deep++;
        return;
    }
    if (mark == MARK_OPEN && line->open_spans++ >= PAGE_OPEN_SPANS) {
        line->open_left_out++;
        return;
    }

    span call = {.calls = 1, .depth = (uint16_t)depth};
    call.procedure = (int32_t)*id_map_at(&trace->places, (uint64_t)query_integer(query)) - 1;
    double start = (double)query_integer(query);
    call.start_ns = axis_ns(trace, start);
    call.end_ns = axis_ns(trace, start + (double)query_integer(query));
    call.longest_ns = call.end_ns - call.start_ns;
    call.flags = mark | (query_integer(query) & MARK_UNWOUND);
    spans_add(&line->spans, lane, call);
}

static run_query query_trace(const timeline *line, const timeline_trace *trace, const char *sql)
{
    run_query query = query_start(&line->page->run->input, sql);

    query_bind_integer(&query, ":trace", trace->id);
    query_bind_integer(&query, ":first", trace->first_call_id);
    query_bind_integer(&query, ":last", trace->last_call_id);
    return query;
}

static bool add_rows(timeline *line, timeline_trace *trace, const char *sql, uint16_t mark,
                     error_info *error)
{
    run_query query = query_trace(line, trace, sql);

    while (query_next(&query))
        add_row(line, trace, &query, mark);
    return query_finish(&query, error);
}

static bool load_places(const timeline *line, timeline_trace *trace, error_info *error)
{
    run_query query = query_trace(line, trace, timeline_procedures_sql);

    while (query_next(&query)) {
        uint64_t number = (uint64_t)query_integer(&query);
        const profile_procedure *procedure = profile_read_key(&line->page->run->profile, &query);

        *id_map_at(&trace->places, number) = (size_t)page_place_of(line->page, procedure) + 1;
    }
    return query_finish(&query, error);
}

static bool add_traces(timeline *line, error_info *error)
{
    run_query query = query_start(&line->page->run->input, timeline_traces_sql);
    bool ok = true;

    while (ok && query_next(&query)) {
        timeline_trace trace = {.id = query_integer(&query)};

        trace.first_call_id = query_integer(&query);
        trace.last_call_id = query_integer(&query);
        trace.first_timestamp = query_integer(&query);
        trace.ticks_per_second = query_number(&query);
        trace.offset_seconds = query_number(&query);
        ok = load_places(line, &trace, error) &&
             add_rows(line, &trace, timeline_calls_sql, 0, error) &&
             add_rows(line, &trace, timeline_open_frames_sql, MARK_OPEN, error);
        id_map_free(&trace.places);
    }
    return query_finish(&query, error) && ok;
}

static void write_lane(json_writer *json, const timeline_lane *lane, const span_array *spans)
{
    json_begin_object(json, NULL);
    json_text(json, "label", lane->label);
    json_integer(json, "threadId", lane->thread_id);
    json_begin_array(json, "spans");
    for (size_t i = 0; i < spans->count; i++) {
        const span *item = &spans->items[i];

        json_begin_array(json, NULL);
        json_integer(json, NULL, item->start_ns);
        json_integer(json, NULL, item->end_ns - item->start_ns);
        json_integer(json, NULL, item->depth);
        json_integer(json, NULL, item->procedure);
        json_integer(json, NULL, (int64_t)item->calls);
        json_integer(json, NULL, item->flags);
        json_end_array(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void note_thinning(const timeline *line)
{
    report_page *page = line->page;
    int64_t dropped = (int64_t)line->spans.dropped_calls + line->open_left_out;

    if (line->spans.resolution_ns)
        page_note(page,
                  "Calls shorter than %s are drawn without their callees, and merged with short "
                  "neighbours into pale runs.",
                  format_seconds((double)line->spans.resolution_ns / 1e9).text);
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
    if (health->totals_only_traces)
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

bool page_write_timeline(report_page *page, bool wanted, error_info *error)
{
    timeline line = {.page = page, .spans = {.budget = PAGE_SPANS}};
    bool ok = !wanted || (lanes_load(page, &line.lanes, error) && add_traces(&line, error));

    json_begin_object(&page->json, "timeline");
    json_begin_array(&page->json, "lanes");
    for (size_t i = 0; i < line.spans.lanes.count; i++) {
        if (line.spans.lanes.items[i].count)
            write_lane(&page->json, &line.lanes.lanes.items[i], &line.spans.lanes.items[i]);
    }
    json_end_array(&page->json);
    if (wanted) {
        note_thinning(&line);
        note_limits(&line);
    } else {
        page_note(page, "This report was made with --no-timeline.");
    }
    page_end_section(page);
    spans_free(&line.spans);
    lanes_free(&line.lanes);
    return ok;
}
