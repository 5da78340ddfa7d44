/* Reads each trace's calls, which SQLite sorts on disk, and hands them to the nesting. */
#include "output/export/timeline.h"

#include "analysis/id_map.h"
#include "output/export/nesting.h"
#include "support/memory.h"

#include "timeline_calls.sql.h"
#include "timeline_stacks.sql.h"
#include "timeline_threads.sql.h"
#include "timeline_traces.sql.h"

#include <inttypes.h>
#include <math.h>

/* Viewers hold a whole timeline in a browser tab. */
enum { COMFORTABLE_CALLS = 2000000 };

/* A duration is the difference of two rounded times. One of exactly the minimum must stay. */
static const double duration_slack_seconds = 1e-11;

typedef struct {
    int64_t id;
    char *name;
} trace_thread;

typedef struct {
    int64_t id, process_id, first_call, last_call;
    double offset_seconds;
    const char *process_name;
    ARRAY_OF(trace_thread) threads;
    id_map thread_of_fiber, procedure_of_stack; /* each gives one more than an index */
    id_map parent_of_stack;
} timeline_trace;

typedef struct {
    const loaded_run *run;
    const timeline_window *window;
    const timeline_sink *sink;
    call_nesting nesting;
    int64_t calls;
} timeline_walk;

static bool load_threads(const run_input *input, timeline_trace *trace, error_info *error)
{
    run_query query = query_start(input, timeline_threads_sql);

    query_bind_integer(&query, ":trace", trace->id);
    while (query_next(&query)) {
        trace_thread *thread = ARRAY_PUSH(&trace->threads);

        *id_map_at(&trace->thread_of_fiber, (uint64_t)query_integer(&query)) = trace->threads.count;
        thread->id = query_integer(&query);

        const char *name = query_text(&query);
        thread->name = *name ? text_format("%s (%" PRId64 ")", name, thread->id)
                             : text_format("thread %" PRId64, thread->id);
    }
    return query_finish(&query, error);
}

static bool load_stacks(const loaded_run *run, timeline_trace *trace, error_info *error)
{
    run_query query = query_start(&run->input, timeline_stacks_sql);

    query_bind_integer(&query, ":trace", trace->id);
    while (query_next(&query)) {
        uint64_t stack = (uint64_t)query_integer(&query);

        *id_map_at(&trace->parent_of_stack, stack) = (size_t)query_integer(&query);

        const profile_procedure *p = profile_read_key(&run->profile, &query);
        *id_map_at(&trace->procedure_of_stack, stack) = p ? profile_index(&run->profile, p) + 1 : 0;
    }
    return query_finish(&query, error);
}

static void begin_track(const timeline_walk *walk, timeline_trace *trace, int64_t fiber)
{
    size_t thread = *id_map_at(&trace->thread_of_fiber, (uint64_t)fiber);
    char *fiber_name = text_format("fiber %" PRId64, fiber);
    timeline_track track = {trace->process_id, 0, trace->process_name, fiber_name};

    if (thread && thread <= trace->threads.count) {
        track.thread_id = trace->threads.items[thread - 1].id;
        track.name = trace->threads.items[thread - 1].name;
    }
    walk->sink->begin_track(walk->sink->context, &track);
    free(fiber_name);
}

static void end_track(timeline_walk *walk)
{
    nesting_end_track(&walk->nesting);
    if (walk->sink->end_track)
        walk->sink->end_track(walk->sink->context);
}

static void add_call(timeline_walk *walk, timeline_trace *trace, run_query *query)
{
    nested_call nested = {.start_seconds = query_number(query)};

    query_integer(query); /* its place in the order */
    double end_seconds = query_number(query);
    nested.depth = query_integer(query);
    nested.stack_id = query_integer(query);
    nested.parent_stack_id =
        (int64_t)*id_map_at(&trace->parent_of_stack, (uint64_t)nested.stack_id);
    nested.call.was_unwound = query_integer(query);

    size_t procedure = *id_map_at(&trace->procedure_of_stack, (uint64_t)nested.stack_id);
    if (!procedure)
        return;
    nested.call.procedure = &walk->run->profile.procedures.items[procedure - 1];
    nested.call.is_open = isnan(end_seconds);
    if (nested.call.is_open) {
        end_seconds = nested.start_seconds + query_number(query);
        nested.seen_open_ns = seconds_to_ns(trace->offset_seconds + query_number(query));
    }
    nested.start_ns = seconds_to_ns(trace->offset_seconds + nested.start_seconds);
    nested.end_ns = seconds_to_ns(trace->offset_seconds + end_seconds);
    nesting_add(&walk->nesting, &nested);
    walk->calls++;
}

static bool replay_calls(timeline_walk *walk, timeline_trace *trace, error_info *error)
{
    run_query query = query_start(&walk->run->input, timeline_calls_sql);
    bool in_track = false;

    query_bind_integer(&query, ":trace", trace->id);
    query_bind_integer(&query, ":first_call", trace->first_call);
    query_bind_integer(&query, ":last_call", trace->last_call);
    query_bind_number(&query, ":from", walk->window->from_seconds - trace->offset_seconds);
    query_bind_number(&query, ":to", walk->window->to_seconds - trace->offset_seconds);
    query_bind_number(&query, ":shortest", walk->window->min_seconds - duration_slack_seconds);
    for (int64_t current = 0; query_next(&query); in_track = true) {
        int64_t fiber = query_integer(&query);

        if (in_track && fiber != current)
            end_track(walk);
        if (!in_track || fiber != current)
            begin_track(walk, trace, current = fiber);
        add_call(walk, trace, &query);
    }
    if (in_track)
        end_track(walk);
    return query_finish(&query, error);
}

static bool replay_trace(timeline_walk *walk, run_query *traces, error_info *error)
{
    timeline_trace trace = {.id = query_integer(traces)};

    trace.process_id = query_integer(traces);
    trace.offset_seconds = query_number(traces);
    trace.first_call = query_integer(traces);
    trace.last_call = query_integer(traces);
    trace.process_name = query_text(traces);

    bool ok = load_threads(&walk->run->input, &trace, error) &&
              load_stacks(walk->run, &trace, error) && replay_calls(walk, &trace, error);
    for (size_t i = 0; i < trace.threads.count; i++)
        free(trace.threads.items[i].name);
    ARRAY_FREE(&trace.threads);
    id_map_free(&trace.thread_of_fiber);
    id_map_free(&trace.procedure_of_stack);
    id_map_free(&trace.parent_of_stack);
    return ok;
}

bool timeline_check(const loaded_run *run, error_info *error)
{
    const run_health *health = &run->health;

    if (health->format2_traces + health->totals_only_traces < health->traces)
        return true;
    if (!health->totals_only_traces) {
        error_set(error, "%s is in format 2, which has no start times for a timeline",
                  run->input.path);
        return error_hint(error, "--format callgrind shows its callers and times");
    }
    error_set(error, "%s was imported with -totals-only, so it has no calls for a timeline",
              run->input.path);
    return error_hint(error, "export from the traces, or use --format folded or pprof");
}

static void note_limits(run_health *health, int64_t calls)
{
    if (health->format2_traces || health->totals_only_traces)
        health_add_note(
            health, "not_in_timeline", true,
            "the timeline leaves out %s in format 2 or imported with -totals-only",
            format_counted(health->format2_traces + health->totals_only_traces, "trace").text);
    if (health->untimed_calls)
        health_add_note(health, "untimed_not_in_timeline", false,
                        "untimed calls have no place in a timeline");
    if (calls == 0)
        health_add_note(health, "empty_timeline", true,
                        "no call is in the timeline; the longest trace lasts %s",
                        health->longest_seconds > 0 ? format_seconds(health->longest_seconds).text
                                                    : "no time");
    if (calls > COMFORTABLE_CALLS)
        health_add_note(health, "large_timeline", true,
                        "a viewer may not cope with %s: narrow them with --min-duration, --from "
                        "and --to",
                        format_counted(calls, "call").text);
}

bool timeline_replay(loaded_run *run, const timeline_window *window, const timeline_sink *sink,
                     error_info *error)
{
    timeline_walk walk = {.run = run,
                          .window = window,
                          .sink = sink,
                          .nesting = {.sink = sink,
                                      .from_ns = seconds_to_ns(window->from_seconds),
                                      .to_ns = seconds_to_ns(window->to_seconds)}};
    run_query traces = query_start(&run->input, timeline_traces_sql);
    bool ok = true;

    while (ok && query_next(&traces))
        ok = replay_trace(&walk, &traces, error);
    nesting_free(&walk.nesting);
    note_limits(&run->health, walk.calls);
    return query_finish(&traces, error) && ok;
}
