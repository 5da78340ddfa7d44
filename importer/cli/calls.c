/* nxprof calls: one procedure's calls, or the frames: their spread, their course and the slowest.
 */
#include "cli/calls_request.h"
#include "cli/commands.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "support/memory.h"

enum { SLOWEST_ROWS = 5, LISTED_CALLS = 100 };

static const struct {
    const char *name, *field;
    double fraction;
} percentiles[] = {
    {"median", "p50_seconds", 0.5}, {"p90", "p90_seconds", 0.9}, {"p99", "p99_seconds", 0.99}};

static double mean_seconds(double total_ns, int64_t calls)
{
    return calls ? total_ns / 1e9 / (double)calls : NAN;
}

static void print_heading(const calls_request *asked)
{
    const call_spread *spread = &asked->spread;
    const profile_procedure *procedure = asked->subject.procedure;
    char *name = procedure ? calls_short_name(procedure) : text_copy(FRAMES_NAME);

    style_printf(STYLE_BOLD, "%s", name);
    free(name);
    printf(": %s", format_counted(spread->calls, subject_noun(&asked->subject)).text);
    if (procedure && procedure->is_counted)
        printf(" timed, of %s", format_count(procedure->calls).text);
    putchar('\n');
    if (!spread->calls)
        return;
    printf("traced time%s: shortest %s",
           procedure && procedure->is_counted ? " of those alone" : "",
           format_seconds(ns_to_seconds(spread->shortest_ns)).text);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        printf(", %s %s", percentiles[i].name,
               format_seconds(spread_percentile_ns(spread, percentiles[i].fraction) / 1e9).text);
    printf(", longest %s\n", format_seconds(ns_to_seconds(spread->longest_ns)).text);
}

static void print_spread(const call_spread *spread, const char *plural)
{
    const table_column columns[] = {{"lasting from", COLUMN_NUMBER, 0},
                                    {"to", COLUMN_NUMBER, 0},
                                    {plural, COLUMN_NUMBER, 0},
                                    {"share", COLUMN_NUMBER, 0},
                                    {"", COLUMN_TEXT, 1}};
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < spread->by_duration.count; i++) {
        const spread_range *range = &spread->by_duration.items[i];

        if (!range->calls)
            continue;
        table_add_seconds(&table, STYLE_PLAIN, ns_to_seconds(range->from_ns));
        table_add_seconds(&table, STYLE_PLAIN, ns_to_seconds(range->to_ns));
        table_add_count(&table, range->calls, true);
        table_add_share(&table, (double)range->calls / (double)spread->calls);
    }
    table_print(&table);
}

static void print_course(const call_spread *spread, const char *plural)
{
    const table_column columns[] = {{"starting from", COLUMN_NUMBER, 0},
                                    {plural, COLUMN_NUMBER, 0},
                                    {"mean", COLUMN_NUMBER, 0},
                                    {"longest", COLUMN_NUMBER, 0},
                                    {"", COLUMN_TEXT, 1}};
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    int64_t step_ns = (spread->last_start_ns - spread->first_start_ns) / 10;

    for (size_t i = 0; i < spread->by_start.count; i++) {
        const spread_range *range = &spread->by_start.items[i];

        table_add(&table, STYLE_PLAIN, calls_format_moment(range->from_ns, step_ns).text);
        table_add_count(&table, range->calls, true);
        table_add_seconds(&table, STYLE_PLAIN, mean_seconds(range->total_ns, range->calls));
        table_add_seconds(&table, STYLE_PLAIN,
                          range->calls ? ns_to_seconds(range->longest_ns) : NAN);
        table_add(&table, STYLE_DIM,
                  format_bar((double)range->longest_ns / fmax((double)spread->longest_ns, 1)).text);
    }
    table_print(&table);
}

static bool print_slowest(const calls_request *asked, error_info *error)
{
    const call_spread *spread = &asked->spread;
    const char *noun = subject_noun(&asked->subject);
    const table_column columns[] = {{"slowest", COLUMN_NUMBER, 0},
                                    {"self", COLUMN_NUMBER, 1},
                                    {noun, COLUMN_NUMBER, 0},
                                    {"start", COLUMN_NUMBER, 0},
                                    {"thread", COLUMN_NAME, 0}};
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    bool ok = true;

    for (size_t i = 0; ok && i < spread->slowest.count; i++) {
        const subject_call *call = &spread->slowest.items[i];
        char *thread = NULL, *number = text_format("%lld", (long long)call->place.number);

        ok = subject_name_thread(&asked->run, call->thread_id, &thread, error);
        table_add_bound(&table, ns_to_seconds(call->duration_ns), call->is_cut);
        table_add_bound(&table, ns_to_seconds(call->self_ns), call->is_cut);
        table_add(&table, STYLE_PLAIN, number);
        table_add(&table, STYLE_PLAIN,
                  calls_format_moment(call->start_ns,
                                      spread->slowest.items[spread->slowest.count - 1].duration_ns)
                      .text);
        table_add_name(&table, STYLE_PLAIN, NULL, thread, NULL);
        free(thread);
        free(number);
    }
    table_print(&table);
    table_footnote(&table, "`nxprof why` explains the slowest, or with --call N that %s", noun);
    return ok;
}

static void write_ranges(json_writer *json, const char *key, const spread_ranges *ranges)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < ranges->count; i++) {
        const spread_range *range = &ranges->items[i];

        json_begin_object(json, NULL);
        json_number(json, "from_seconds", ns_to_seconds(range->from_ns));
        json_number(json, "to_seconds", ns_to_seconds(range->to_ns));
        json_integer(json, "calls", range->calls);
        json_number(json, "average_seconds", mean_seconds(range->total_ns, range->calls));
        json_number(json, "max_seconds", range->calls ? ns_to_seconds(range->longest_ns) : NAN);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_summary(const calls_request *asked, json_writer *json)
{
    const call_spread *spread = &asked->spread;
    const profile_procedure *procedure = asked->subject.procedure;

    run_write_json(&asked->run, json, "run");
    json_text(json, "name", procedure ? procedure->label : FRAMES_NAME);
    json_integer(json, "timed_calls", spread->calls);
    json_integer(json, "untimed_calls",
                 procedure && procedure->is_counted ? procedure->untimed_calls : spread->cut_calls);
    json_number(json, "min_seconds", spread->calls ? ns_to_seconds(spread->shortest_ns) : NAN);
    json_number(json, "average_seconds", mean_seconds(spread->total_ns, spread->calls));
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        json_number(json, percentiles[i].field,
                    spread_percentile_ns(spread, percentiles[i].fraction) / 1e9);
    json_number(json, "max_seconds", spread->calls ? ns_to_seconds(spread->longest_ns) : NAN);
    write_ranges(json, "spread", &spread->by_duration);
    write_ranges(json, "course", &spread->by_start);
}

static bool write_records(const calls_request *asked, error_info *error)
{
    record_writer records;
    bool ok = true;

    records_open(&records, asked->format);
    if (asked->format == FORMAT_JSON)
        write_summary(asked, &records.json);
    records_begin_rows(&records, "slowest",
                       "call,start_seconds,inclusive_seconds,self_seconds,thread,cut_off");
    for (size_t i = 0; ok && i < asked->spread.slowest.count; i++) {
        const subject_call *call = &asked->spread.slowest.items[i];
        char *thread = NULL;

        ok = subject_name_thread(&asked->run, call->thread_id, &thread, error);
        records_integer(&records, call->place.number);
        records_number(&records, ns_to_seconds(call->start_ns));
        records_number(&records, ns_to_seconds(call->duration_ns));
        records_number(&records, ns_to_seconds(call->self_ns));
        records_text(&records, thread);
        records_integer(&records, call->is_cut);
        free(thread);
    }
    records_close(&records);
    return ok;
}

static bool print_tables(const calls_request *asked, error_info *error)
{
    const char *plural = asked->subject.procedure ? "calls" : "frames";

    print_heading(asked);
    if (asked->spread.calls > 1) {
        print_spread(&asked->spread, plural);
        print_course(&asked->spread, plural);
    }
    return print_slowest(asked, error);
}

bool command_calls(int argc, char **argv, error_info *error)
{
    calls_request asked = {0};
    uint64_t limit = OPTION_UNSET;
    const option_spec options[] = {
        {"limit", "N", "list the N slowest, or all with 0 (default: 5 in a table, else 100)",
         .count = &limit},
        CALLS_REQUEST_OPTIONS(&asked),
        {0}};
    const command_spec command = {
        .name = "nxprof calls",
        .operands = "INPUT NAME",
        .summary = "Shows one procedure's calls: their spread, their course over time, and the "
                   "slowest." SUBJECT_HELP,
        .example = "nxprof calls traces update\nnxprof calls traces nxp_frame --from 2s --limit 20",
        .options = options,
        .min_operands = 2,
        .max_operands = 2};
    bool ok = options_parse(&command, argc, argv, &asked.operands, error);

    if (limit == OPTION_UNSET)
        limit = asked.format == FORMAT_TABLE ? SLOWEST_ROWS : LISTED_CALLS;
    ok =
        ok && calls_request_load(&asked, limit, error) &&
        (asked.format == FORMAT_TABLE ? print_tables(&asked, error) : write_records(&asked, error));
    if (ok)
        health_print(&asked.run.health, NULL);
    calls_request_free(&asked);
    return ok;
}
