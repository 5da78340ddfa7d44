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

void run_print_heading(const loaded_run *run)
{
    const run_health *health = &run->health;

    style_printf(STYLE_BOLD, "%s", run_title(run));
    style_printf(STYLE_PLAIN, ": %s in %s",
                 format_seconds(run->profile.self_seconds + run->profile.open_self_seconds).text,
                 format_counted(run->profile.calls, "call").text);
    if (run->input.thread)
        style_printf(STYLE_PLAIN, " on thread %s", run->input.thread);
    else
        style_printf(STYLE_PLAIN, " on %s", format_counted(health->threads, "thread").text);
    if (health->traces > 1)
        style_printf(STYLE_PLAIN, ", from %s", format_counted(health->traces, "trace").text);
    putchar('\n');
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
    health_write_json(&run->health, json, "notes");
    json_end_object(json);
}
