/* Loads a run, and introduces it in the same words for every command. */
#include "analysis/run.h"

#include "output/text/style.h"
#include "output/text/units.h"
#include "support/path.h"

bool run_load(const input_request *request, loaded_run *run, error_info *error)
{
    return input_open(request, &run->input, error) &&
           health_load(&run->input, &run->health, error) &&
           profile_load(&run->input, &run->profile, error);
}

void run_close(loaded_run *run)
{
    profile_free(&run->profile);
    health_free(&run->health);
    input_close(&run->input);
}

const char *run_title(const loaded_run *run)
{
    const char *name = run->input.run_name;

    return path_is_absolute(name) && *path_name(name) ? path_name(name) : name;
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
