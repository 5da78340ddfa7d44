/* Hides the tables of totals behind temporary ones, and fills those from the window's calls. */
#include "input/window.h"

#include "database/schema.h"
#include "ingest/samples/samples.h"
#include "input/quantity.h"

#include "window_counted.sql.h"
#include "window_finish.sql.h"
#include "window_survey.sql.h"

#include <math.h>

static const char *const total_tables[] = {
    "nxp_stack",     "nxp_thread_stack_total", "nxp_procedure_total", "nxp_thread_total",
    "nxp_call_edge", "nxp_duration_bucket",    "nxp_slow_call",       NULL};

static bool parse_end(const char *option, const char *text, int64_t *ns, error_info *error)
{
    double seconds = 0;

    if (text && !parse_seconds(text, &seconds)) {
        error_misuse(error, "%s needs a time, not '%s'", option, text);
        return error_hint(error, "give a number and its unit, such as 1.5s, 20ms or 300us");
    }
    if (text)
        *ns = seconds_to_ns(seconds);
    return true;
}

bool window_parse(const input_request *request, run_input *input, error_info *error)
{
    input->to_ns = LATEST_NS;
    return parse_end("--from", request->from, &input->from_ns, error) &&
           parse_end("--to", request->to, &input->to_ns, error) &&
           (input->from_ns < input->to_ns || error_misuse(error, "--from must be before --to"));
}

static bool survey(run_input *input, bool *stalled, error_info *error)
{
    run_query query = query_start(input, window_survey_sql);

    query_next(&query);

    int64_t sample_files = query_integer(&query);
    int64_t timed_traces = query_integer(&query);
    int64_t totals_only_traces = query_integer(&query);
    int64_t format2_traces = query_integer(&query);

    input->timeless_calls = query_integer(&query);
    *stalled = query_integer(&query);
    query_close(&query);
    if (!query_check(error))
        return false;
    if (sample_files || timed_traces)
        return true;
    if (totals_only_traces) {
        error_set(error,
                  "%s was imported with -totals-only, so it has no calls for --from and --to",
                  input->path);
        return error_hint(error, "give the traces, or import them with -calls packed");
    }
    error_set(error, "%s %s, so it has no times for --from and --to", input->path,
              format2_traces ? "is in format 2" : "has only counts");
    return error_hint(error, "leave those out");
}

/* A fiber's calls may end on any thread, so the views choose threads afterwards. */
static bool add_traces(run_input *input, bool stalled, error_info *error)
{
    run_traces traces = {0};
    bool ok = true;

    traces_load(input, 0, &traces);
    for (size_t i = 0; ok && i < traces.count; i++)
        ok = traces.items[i].format2 || window_add_totals(input, &traces.items[i], stalled, error);
    ARRAY_FREE(&traces);
    return ok;
}

static bool list_counted(const run_input *input, error_info *error)
{
    run_query query = query_start(input, window_counted_sql);

    query_bind_number(&query, ":to", (double)input->to_ns / 1e9);
    query_next(&query);
    return query_check(error);
}

static bool finish(const run_input *input, error_info *error)
{
    ARRAY_OF(const char *) tables = {0};

    *ARRAY_PUSH(&tables) = "nxp_open_frame";
    for (const char *const *table = samples_window_tables; *table; table++)
        *ARRAY_PUSH(&tables) = *table;
    *ARRAY_PUSH(&tables) = NULL;

    bool ok = database_execute(input->database,
                               "DROP VIEW run_open_frame;"
                               " CREATE TEMP TABLE run_open_frame AS SELECT * FROM nxp_open_frame;"
                               " CREATE INDEX run_open_frame_by_trace ON run_open_frame (trace_id)",
                               error) &&
              list_counted(input, error) && schema_shadow(input->database, tables.items, error) &&
              database_execute(input->database, window_finish_sql, error);

    ARRAY_FREE(&tables);
    return ok && samples_window(input->database, input->run_id,
                                input->from_ns ? (double)input->from_ns / 1e9 : -INFINITY,
                                (double)input->to_ns / 1e9, error);
}

/* Keeps the file's stacks in sight. One that was never upgraded marks none as indirect. */
static bool keep_stacks(const run_input *input, error_info *error)
{
    const char *const views[] = {
        "CREATE TEMP VIEW window_stack AS SELECT *, 0 AS indirect FROM main.nxp_stack",
        "CREATE TEMP VIEW window_stack AS SELECT * FROM main.nxp_stack"};
    bool has_marks = query_has_row(
        input, "SELECT 1 FROM pragma_table_info('nxp_stack', 'main') WHERE name = 'indirect'");

    return database_execute(input->database, views[has_marks], error);
}

bool window_apply(run_input *input, error_info *error)
{
    bool stalled = false;

    input->windowed = survey(input, &stalled, error) && keep_stacks(input, error) &&
                      schema_shadow(input->database, total_tables, error) &&
                      database_execute(input->database,
                                       "CREATE TEMP TABLE window_open_frame"
                                       " (id INTEGER PRIMARY KEY, self_ticks, child_calls)",
                                       error) &&
                      add_traces(input, stalled, error) && finish(input, error);
    return input->windowed;
}
