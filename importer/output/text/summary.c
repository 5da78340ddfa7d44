/* A run's totals and notes, for a terminal and as JSON. */
#include "output/text/summary.h"

#include "output/text/style.h"
#include "output/text/units.h"

void health_write_json(const run_health *health, json_writer *json, const char *key)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < health->notes.count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "kind", health->notes.items[i].kind);
        json_text(json, "level", health->notes.items[i].is_warning ? "warning" : "note");
        json_text(json, "text", health->notes.items[i].text);
        json_end_object(json);
    }
    json_end_array(json);
}

static void print_traced_totals(const loaded_run *run)
{
    const run_profile *profile = &run->profile;
    short_text calls = format_counted(profile->calls, "call");

    if (run->health.count_traces && !health_has_traced_time(&run->health))
        printf(": %s counted", calls.text);
    else
        printf(": %s%s in %s", format_seconds(profile_seconds(profile, TIME_TRACED)).text,
               profile->has_samples ? " traced" : "", calls.text);
}

static void print_sampled_totals(const loaded_run *run, time_kind time)
{
    const run_profile *profile = &run->profile;
    bool is_running = time == TIME_RUNNING;

    printf(": %s %s (%s)", format_seconds(profile_seconds(profile, time)).text,
           is_running ? "running" : "waiting",
           format_counted(is_running ? profile->samples : profile->waiting_samples, "sample").text);
    if (run->health.traces)
        printf(" and %s", format_counted(profile->calls, "call").text);
}

void run_print_time_heading(const loaded_run *run, time_kind time)
{
    const run_health *health = &run->health;
    int64_t threads = time == TIME_TRACED ? health->threads : run->profile.sampled_threads;

    style_printf(STYLE_BOLD, "%s", run_title(run));
    if (time == TIME_TRACED)
        print_traced_totals(run);
    else
        print_sampled_totals(run, time);
    if (run->input.thread)
        style_printf(STYLE_PLAIN, " on thread %s", run->input.thread);
    else
        printf(" on %s", format_counted(threads, "thread").text);
    if (run->input.windowed)
        printf(", between %s and %s", format_seconds((double)run->input.from_ns / 1e9).text,
               run->input.to_ns == LATEST_NS ? "the end"
                                             : format_seconds((double)run->input.to_ns / 1e9).text);
    if (health->repetitions > 1)
        printf(", from %s", format_counted(health->repetitions, "run").text);
    else if (health->traces > 1)
        printf(", from %s", format_counted(health->traces, "trace").text);
    putchar('\n');
}

void run_print_heading(const loaded_run *run)
{
    run_print_time_heading(run, TIME_TRACED);
}

void run_print_other_times(const loaded_run *run, time_kind time)
{
    time_kind other = time == TIME_RUNNING ? TIME_WAITING : TIME_RUNNING;
    const char *name = time == TIME_RUNNING ? "waiting" : "running";
    double other_seconds = profile_seconds(&run->profile, other);

    if (time == TIME_TRACED)
        return;
    style_printf(STYLE_DIM, "apart from that: %s in the profiler",
                 format_seconds(run->profile.profiler_seconds).text);
    if (other_seconds > 0)
        style_printf(STYLE_DIM, ", and %s %s (--sort %s)", format_seconds(other_seconds).text, name,
                     name);
    if (run->profile.partial_samples)
        style_printf(STYLE_DIM, "; %s",
                     format_counted(run->profile.partial_samples, "partial stack").text);
    putchar('\n');
}

static void write_sampled_totals(const run_profile *profile, json_writer *json)
{
    json_integer(json, "samples", profile->samples);
    json_integer(json, "partial_samples", profile->partial_samples);
    json_number(json, "running_seconds", profile->running_seconds);
    json_number(json, "waiting_seconds", profile->waiting_seconds);
    json_number(json, "profiler_seconds", profile->profiler_seconds);
}

void run_write_json(const loaded_run *run, json_writer *json, const char *key)
{
    json_begin_object(json, key);
    json_text(json, "name", run->input.run_name);
    json_integer(json, "traces", run->health.traces);
    json_integer(json, "threads", run->health.threads);
    json_integer(json, "calls", run->profile.calls);
    json_number(json, "self_seconds", run->profile.self_seconds);
    json_number(json, "open_self_seconds", run->profile.open_self_seconds);
    if (run->profile.has_samples)
        write_sampled_totals(&run->profile, json);
    if (run->health.repetitions > 1)
        json_integer(json, "repetitions", run->health.repetitions);
    health_write_json(&run->health, json, "notes");
    json_end_object(json);
}
