/* Takes the calls from the cursor, and hands each track's to the nesting. */
#include "output/export/timeline.h"

#include "analysis/calls/calls.h"
#include "analysis/profile/untimed.h"
#include "input/id_map.h"
#include "output/export/merging.h"

#include "timeline_stacks.sql.h"
#include "timeline_threads.sql.h"

#include <inttypes.h>

/* Viewers hold a whole timeline in a browser tab. */
enum { COMFORTABLE_CALLS = 2000000 };

typedef struct {
    int64_t id;
    const char *name;
} trace_thread;

typedef struct {
    const run_input *input;
    const timeline_sink *sink;
    call_nesting nesting;
    int64_t calls;

    /* Of the current trace. */
    int64_t trace_id, fiber;
    pointer_map threads; /* trace_thread, by the fiber that it began on */
    id_map parent_of_stack;
} timeline_walk;

const char *timeline_thread_name(int64_t system_thread_id, const char *name)
{
    return *name ? kept_format("%s (%" PRId64 ")", name, system_thread_id)
                 : kept_format("thread %" PRId64, system_thread_id);
}

static void load_threads(timeline_walk *walk)
{
    run_query query = query_start(walk->input, timeline_threads_sql);

    query_bind_integer(&query, ":trace", walk->trace_id);
    while (query_next(&query)) {
        trace_thread *thread =
            map_get_or_add(&walk->threads, (uint64_t)query_integer(&query), sizeof *thread);

        thread->id = query_integer(&query);
        thread->name = timeline_thread_name(thread->id, query_text(&query));
    }
}

static void load_stacks(timeline_walk *walk)
{
    run_query query = query_start(walk->input, timeline_stacks_sql);

    query_bind_integer(&query, ":trace", walk->trace_id);
    while (query_next(&query)) {
        size_t *parent = id_map_at(&walk->parent_of_stack, (uint64_t)query_integer(&query));

        *parent = (size_t)query_integer(&query);
    }
}

static void forget_trace(timeline_walk *walk)
{
    map_free(&walk->threads, free);
    id_map_free(&walk->parent_of_stack);
}

static void end_track(timeline_walk *walk)
{
    nesting_end_track(&walk->nesting);
    if (walk->trace_id && walk->sink->end_track)
        walk->sink->end_track(walk->sink->context);
}

static void switch_track(timeline_walk *walk, const nested_call *call)
{
    end_track(walk);
    if (call->trace->id != walk->trace_id) {
        forget_trace(walk);
        walk->trace_id = call->trace->id;
        load_threads(walk);
        load_stacks(walk);
    }
    walk->fiber = call->fiber;

    const trace_thread *thread = map_get(&walk->threads, (uint64_t)call->fiber);
    timeline_track track = {call->trace->process_id, thread ? thread->id : 0,
                            call->trace->process_name,
                            thread ? thread->name : kept_format("fiber %" PRId64, call->fiber)};

    walk->sink->begin_track(walk->sink->context, &track);
}

static void add_call(timeline_walk *walk, nested_call call)
{
    if (call.trace->id != walk->trace_id || call.fiber != walk->fiber)
        switch_track(walk, &call);
    call.parent_stack_id = (int64_t)*id_map_at(&walk->parent_of_stack, (uint64_t)call.stack_id);
    nesting_add(&walk->nesting, &call);
    walk->calls++;
}

static void add_all(timeline_walk *walk, const loaded_run *run, const call_filter *filter)
{
    call_cursor *cursor = calls_open(&run->input, &run->profile, filter);

    for (const run_call *call; (call = calls_next(cursor));) {
        if (call->procedure)
            add_call(walk, nesting_call_of(call));
    }
    end_track(walk);
    calls_close(cursor);
}

static void add_merged(timeline_walk *walk, loaded_run *run, merged_timeline *merged)
{
    short_text limit = format_seconds((double)merged->shortest_ns / 1e9);
    const char *name = kept_format("[calls under %s]", limit.text);

    for (size_t i = 0; i < merged->slices.count; i++) {
        merged->slices.items[i].call.text = name;
        add_call(walk, merged->slices.items[i]);
    }
    end_track(walk);
    health_add_note(
        &run->health, "merged_timeline", false,
        "so that a viewer can open it, the timeline merges %s under %s, and the shorter "
        "gaps between them, into %s; --from and --to show more of a part, and "
        "--min-duration 0 writes every call",
        format_counted(merged->merged_calls, "call").text, limit.text,
        format_counted(merged->merged_slices, "slice").text);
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

void timeline_replay(loaded_run *run, const timeline_options *timeline, const timeline_sink *sink)
{
    const call_filter filter = {.from_ns = seconds_to_ns(timeline->from_seconds),
                                .to_ns = seconds_to_ns(timeline->to_seconds),
                                .min_ns = seconds_to_ns(timeline->min_seconds),
                                .by_start = true};
    timeline_walk walk = {.input = &run->input,
                          .sink = sink,
                          .nesting = {.sink = sink,
                                      .untimed.procedure = untimed_calls_of(&run->profile),
                                      .from_ns = filter.from_ns,
                                      .to_ns = filter.to_ns}};
    merged_timeline merged = {0};

    if (timeline->may_merge)
        merging_load(run, filter, &merged);
    if (merged.shortest_ns)
        add_merged(&walk, run, &merged);
    else
        add_all(&walk, run, &filter);
    forget_trace(&walk);
    nesting_free(&walk.nesting);
    note_limits(&run->health, walk.calls);
    merging_free(&merged);
    timeline_replay_marks(&run->input, timeline, sink);
}
