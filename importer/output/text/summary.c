/* A run's totals and notes, for a terminal and as JSON. */
#include "output/text/summary.h"

#include "output/text/figures.h"
#include "output/text/width.h"

void note_write_members(const health_note *note, json_writer *json)
{
    json_text(json, "kind", note->kind);
    json_text(json, "level", note->is_warning ? "warning" : "note");
    json_text(json, "text", note->text);
}

static const char *describe_time(const loaded_run *run, time_kind time)
{
    const run_profile *profile = &run->profile;
    short_text seconds = format_seconds(profile_seconds(profile, time));
    short_text calls = format_counted(profile->calls, "call");
    bool is_running = time == TIME_RUNNING;

    if (time_is_heap(time))
        return kept_format("%s,", heap_describe(profile->heap.totals[MEMORY_HEAP]));
    if (time == TIME_TRACED && run->health.count_traces && !health_has_traced_time(&run->health))
        return kept_format("%s counted", calls.text);
    if (time == TIME_TRACED)
        return kept_format("%s%s in %s", seconds.text, profile->has_samples ? " traced" : "",
                           calls.text);
    return kept_format(
        "%s %s (%s)%s", seconds.text, is_running ? "running" : "waiting",
        format_counted(is_running ? profile->samples : profile->waiting_samples, "sample").text,
        run->health.traces ? kept_format(" and %s", calls.text) : "");
}

/* Returns the columns that it printed. */
static size_t print_totals(const loaded_run *run, time_kind time)
{
    const run_health *health = &run->health;
    byte_buffer text = {0};

    buffer_printf(&text, ": %s", describe_time(run, time));
    if (run->input.thread)
        buffer_printf(&text, " on thread %s", run->input.thread);
    else
        buffer_printf(&text, " on %s", format_counted(run->extent.threads, "thread").text);
    if (run->input.windowed)
        buffer_printf(
            &text, ", between %s and %s", format_seconds((double)run->input.from_ns / 1e9).text,
            run->input.to_ns == LATEST_NS ? "the end"
                                          : format_seconds((double)run->input.to_ns / 1e9).text);
    if (health->repetitions > 1)
        buffer_printf(&text, ", from %s", format_counted(health->repetitions, "run").text);
    else if (health->traces > 1)
        buffer_printf(&text, ", from %s", format_counted(health->traces, "trace").text);
    style_printf(STYLE_BOLD, "%s", run_title(run));
    style_printf(STYLE_PLAIN, "%s", buffer_text(&text));

    size_t columns = width_of(run_title(run)) + width_of(buffer_text(&text));
    buffer_free(&text);
    return columns;
}

void run_print_totals(const loaded_run *run, time_kind time)
{
    print_totals(run, time);
    style_printf(STYLE_PLAIN, "\n");
}

/* Where the terminal is too narrow for one line, the clocks' figures start another. */
void run_print_time_heading(const loaded_run *run, time_kind time)
{
    const run_extent *extent = &run->extent;
    size_t columns = print_totals(run, time), room = printing_width();
    byte_buffer text = {0};

    if (!isnan(extent->elapsed_seconds))
        buffer_printf(&text, "%s elapsed", format_seconds(extent->elapsed_seconds).text);
    if (!isnan(extent->processor_seconds))
        buffer_printf(&text, "%s%s processor time", text.size ? ", " : "",
                      format_seconds(extent->processor_seconds).text);
    if (text.size)
        fputs(room && columns + 2 + width_of(buffer_text(&text)) > room ? "\n" : "; ", stdout);
    style_printf(STYLE_PLAIN, "%s\n", buffer_text(&text));
    buffer_free(&text);
}

static void print_other_times(const loaded_run *run, time_kind time)
{
    time_kind other = time == TIME_RUNNING ? TIME_WAITING : TIME_RUNNING;
    const char *name = time == TIME_RUNNING ? "waiting" : "running";
    double other_seconds = profile_seconds(&run->profile, other);

    if (time == TIME_TRACED || time_is_heap(time))
        return;
    style_printf(STYLE_DIM, "apart from that: %s in the profiler",
                 format_seconds(run->profile.profiler_seconds).text);
    if (run->extent.queued_seconds > 0)
        style_printf(STYLE_DIM, ", %s queued", format_seconds(run->extent.queued_seconds).text);
    if (other_seconds > 0)
        style_printf(STYLE_DIM, ", and %s %s (--sort %s)", format_seconds(other_seconds).text, name,
                     name);
    if (run->profile.partial_samples)
        style_printf(STYLE_DIM, "; %s",
                     format_counted(run->profile.partial_samples, "partial stack").text);
    style_printf(STYLE_PLAIN, "\n");
}

static void write_sampled_totals(const loaded_run *run, json_writer *json)
{
    const run_profile *profile = &run->profile;

    json_number(json, "processor_seconds", run->extent.processor_seconds);
    json_integer(json, "samples", profile->samples);
    json_integer(json, "partial_samples", profile->partial_samples);
    json_number(json, "running_seconds", profile->running_seconds);
    json_number(json, "waiting_seconds", profile->waiting_seconds);
    json_number(json, "profiler_seconds", profile->profiler_seconds);
    json_number(json, "queued_seconds", run->extent.queued_seconds);
}

void run_write_json(const loaded_run *run, json_writer *json, const char *key)
{
    json_begin_object(json, key);
    json_text(json, "name", run->input.run_name);
    json_integer(json, "traces", run->health.traces);
    json_integer(json, "threads", run->extent.threads);
    json_number(json, "elapsed_seconds", run->extent.elapsed_seconds);
    json_integer(json, "calls", run->profile.calls);
    json_number(json, "self_seconds", run->profile.self_seconds);
    json_number(json, "open_self_seconds", run->profile.open_self_seconds);
    if (run->profile.has_samples)
        write_sampled_totals(run, json);
    for (size_t i = 0; profile_has_heap(&run->profile, &run->input) && i <= HEAP_LEAKED; i++)
        json_number(json, stack_figures[TIME_HEAP + i].field,
                    run->profile.heap.totals[MEMORY_HEAP].of[i]);
    if (run->health.repetitions > 1)
        json_integer(json, "repetitions", run->health.repetitions);
    json_begin_array(json, "notes");
    FOR_EACH (const health_note, note, &run->health.notes) {
        json_begin_object(json, NULL);
        note_write_members(note, json);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void run_print_heading(loaded_run *run, time_kind time)
{
    if (!printing_for_people()) {
        run_write_json(run, sheet_json(), "run");
        return;
    }
    health_focus(&run->health, time);
    run_print_time_heading(run, time);
    print_other_times(run, time);
}

void run_print_notes(const run_health *health, const char *subject)
{
    for (size_t i = 0; printing.format == FORMAT_MARKDOWN && i < health->notes.count; i++) {
        if (!health->notes.items[i].is_warning)
            continue;
        printf("\n> warning: %s%s", subject ? subject : "", subject ? ": " : "");
        style_printf(STYLE_PLAIN, "%s\n", health->notes.items[i].text);
    }
    health_print(health, subject);
}
