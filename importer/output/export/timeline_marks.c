/* Gives a timeline the frames of nxp_frame and the marks of nxp_mark, on tracks of their own. */
#include "output/export/timeline.h"

#include "timeline_marks.sql.h"

/* Reads the columns that describe the track, and begins it if it `is_new`. */
static void read_track(const timeline_sink *sink, run_query *query, bool is_mark, bool is_new)
{
    timeline_track track = {.process_id = query_integer(query)};
    int64_t system_thread_id = query_integer(query);
    const char *thread_name = query_text(query);

    track.process_name = query_text(query);
    if (!is_new)
        return;
    track.name = kept_format("%s of %s", is_mark ? "marks" : "frames",
                             timeline_thread_name(system_thread_id, thread_name));
    sink->begin_track(sink->context, &track);
}

void timeline_replay_marks(const run_input *input, const timeline_options *timeline,
                           const timeline_sink *sink)
{
    run_query query = query_start(input, timeline_marks_sql);
    int64_t track = 0;
    double now_seconds = 0;

    query_bind_number(&query, ":from", timeline->from_seconds);
    query_bind_number(&query, ":to", timeline->to_seconds);
    while (query_next(&query)) {
        timeline_call call = {.is_mark = query_integer(&query)};
        int64_t next_track = 2 * query_integer(&query) + call.is_mark;

        if (track && track != next_track && sink->end_track)
            sink->end_track(sink->context);
        if (track != next_track)
            now_seconds = timeline->from_seconds;
        read_track(sink, &query, call.is_mark, track != next_track);
        track = next_track;
        call.text = query_text(&query);
        now_seconds = fmax(now_seconds, query_number(&query));
        sink->enter(sink->context, &call, seconds_to_ns(now_seconds));
        now_seconds = fmax(now_seconds, fmin(query_number(&query), timeline->to_seconds));
        sink->leave(sink->context, &call, seconds_to_ns(now_seconds));
    }
    if (track && sink->end_track)
        sink->end_track(sink->context);
}
