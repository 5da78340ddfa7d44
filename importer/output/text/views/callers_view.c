/* Calls come from the traces, and sampled times from the samples, so a row can lack either. */
#include "output/text/views/callers_view.h"

#include "analysis/profile/untimed.h"
#include "output/text/records.h"
#include "output/text/short_name.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "output/text/views/hotspots.h"
#include "output/text/width.h"
#include "support/memory.h"
#include "support/terminal.h"
#include "support/utf8.h"

#define TRACED_FIELDS                                                                              \
    "relation,name,stable_id_hex,calls,untimed_calls,open_frames,inclusive_seconds"
#define SAMPLED_FIELDS ",module_name,samples,running_seconds,margin_seconds,waiting_seconds"

static void add_neighbour(text_table *table, const run_profile *profile, time_kind time,
                          const neighbour *row, const char *relation)
{
    const call_edge *edge = &row->edge;
    /* An edge has no more calls once either of its ends is only counted. */
    bool lacks_calls = edge->caller && (edge->caller->is_counted || edge->callee->is_counted);
    bool is_traced = time == TIME_TRACED;
    double seconds = edge_time(edge, time);
    int64_t count = edge_calls(edge, time);
    char *remark = text_format("%s%s%s%s", row->other ? row->other->remark : "",
                               edge->is_indirect ? untimed_remark(profile) : "",
                               row->other && edge->caller == edge->callee ? " (itself)" : "",
                               edge->open_frames ? " (open call)" : "");
    char *calls = text_format("%s%s", lacks_calls ? "≥" : "", format_count(count).text);
    char *source = row->other ? hotspot_source(row->other) : text_copy("");

    table_add(table, STYLE_BOLD, relation);
    table_add_signed_share(table, lacks_calls && is_traced ? "≥" : "",
                           profile_share_of(profile, time, seconds));
    table_add_bound(table, seconds, lacks_calls && is_traced);
    table_add_margin(table, profile_margin_of(profile, time, seconds));
    table_add(table, STYLE_PLAIN, count || is_traced ? calls : "");
    table_add_seconds(table, STYLE_DIM,
                      is_traced || lacks_calls ? NAN : profile_per_call(profile, seconds, count));
    table_add_name(table,
                   !row->other          ? STYLE_DIM
                   : row->other->is_own ? STYLE_CYAN
                                        : STYLE_PLAIN,
                   NULL, row->other ? row->other->name : "(no recorded caller)", remark);
    table_add(table, STYLE_DIM, source);
    free(remark);
    free(calls);
    free(source);
}

static void print_name(const profile_procedure *p, bool is_short)
{
    size_t width = terminal_width(stdout);
    char *label = utf8_printable(p->label), *source = hotspot_source(p);
    byte_buffer name = {0};

    short_name_append(&name, label, is_short ? SHORT_NAME_COLUMNS : width ? width : SIZE_MAX);
    style_printf(STYLE_BOLD, "%s", buffer_text(&name));
    if (*source) {
        bool fits = !width || width_of(buffer_text(&name)) + 2 + width_of(source) <= width;

        fputs(fits ? "  " : "\n", stdout);
        style_printf(STYLE_DIM, "%s", source);
    }
    putchar('\n');
    buffer_free(&name);
    free(label);
    free(source);
}

static void print_traced_totals(const run_profile *profile, const profile_procedure *p)
{
    fputs(format_counted(p->calls, "call").text, stdout);
    if (p->unwind_returns)
        printf(", %s left by unwinding", format_count(p->unwind_returns).text);
    if (p->untimed_calls)
        printf(", %s untimed", format_count(p->untimed_calls).text);
    if (p->calls > p->untimed_calls) {
        printf(": %s inclusive, %s self", format_seconds(p->inclusive_seconds).text,
               format_seconds(p->self_seconds).text);
        if (p->is_counted)
            fputs(" in the timed calls alone", stdout);
        else if (p->holds_counted)
            fputs(", with untimed callees", stdout);
        else if (p->self_seconds > 0)
            printf(" (%s of the run)", format_share(profile_share(profile, p->self_seconds)).text);
    }
    if (p->open_frames)
        printf("; %s open, with at least %s self", format_count(p->open_frames).text,
               format_seconds(p->open_self_seconds).text);
    putchar('\n');
}

static void print_sampled_totals(const run_profile *profile, const profile_procedure *p,
                                 time_kind time)
{
    bool is_running = time == TIME_RUNNING;
    double seconds = procedure_seconds(p, time);
    double inclusive = is_running ? p->inclusive_running_seconds : p->inclusive_waiting_seconds;
    double margin = is_running ? p->margin_seconds : profile_margin_of(profile, time, seconds);
    double per_call = profile_per_call(profile, seconds, p->calls);

    if (p->calls)
        printf("%s: ", format_counted(p->calls, "call").text);
    if (!p->inclusive_samples && p->inclusive_waiting_seconds == 0) {
        puts("in no sample");
        return;
    }
    printf("%s %s", format_seconds(seconds).text, is_running ? "running" : "waiting");
    if (seconds > 0)
        printf(" ±%s (%s of the run)", format_seconds(margin).text,
               format_share(profile_share_of(profile, time, seconds)).text);
    if (per_call > 0)
        printf(", %s per call", format_seconds(per_call).text);
    printf("\n%s with its callees", format_seconds(inclusive).text);
    if (is_running && p->library_running_seconds > 0)
        printf(", %s of it in libraries that it called",
               format_seconds(p->library_running_seconds).text);
    if (is_running && p->inclusive_waiting_seconds > 0)
        printf("; also %s waiting", format_seconds(p->inclusive_waiting_seconds).text);
    putchar('\n');
}

void callers_print(const loaded_run *run, const neighbourhood *around)
{
    static const char *const titles[] = {"inclusive", "running", "waiting"};
    const table_column columns[] = {
        {"", COLUMN_TEXT, 0},           {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_TEXT, 2},           {titles[around->time], COLUMN_NUMBER, 0},
        {"margin", COLUMN_NUMBER, 4},   {"count", COLUMN_NUMBER, 0},
        {"per call", COLUMN_NUMBER, 3}, {"procedure", COLUMN_NAME, 0},
        {"source", COLUMN_TEXT, 1},
    };
    const run_profile *profile = &run->profile;
    text_table table = {.columns = columns,
                        .column_count = COUNT_OF(columns),
                        .has_short_names = around->short_names};
    size_t callers = rows_shown(around->limit, around->callers.count);
    size_t callees = rows_shown(around->limit, around->callees.count);
    size_t hidden = around->callers.count + around->callees.count - callers - callees;

    for (size_t i = 0; i < callers; i++)
        add_neighbour(&table, profile, around->time, &around->callers.items[i],
                      i ? "" : "called by");
    if (callees)
        table_skip(&table, COUNT_OF(columns));
    for (size_t i = 0; i < callees; i++)
        add_neighbour(&table, profile, around->time, &around->callees.items[i], i ? "" : "calls");
    run_print_time_heading(run, around->time);
    putchar('\n');
    print_name(around->procedure, around->short_names);
    if (around->time == TIME_TRACED)
        print_traced_totals(profile, around->procedure);
    else
        print_sampled_totals(profile, around->procedure, around->time);
    table_print(&table);
    if (run->input.windowed)
        table_footnote(&table, "this covers only the window of --from and --to");
    if (hidden)
        table_footnote(&table, "%s; --limit 0 shows all",
                       format_counted((int64_t)hidden, "more row").text);
}

static void write_row(record_writer *out, const run_profile *profile, time_kind time,
                      const char *relation, const neighbour *row)
{
    const call_edge *edge = &row->edge;

    records_text(out, relation);
    records_text(out, row->other ? row->other->name : NULL);
    records_text(out, row->other ? procedure_id(row->other) : NULL);
    if (edge_calls(edge, time) || edge->open_frames || !profile->has_samples) {
        records_integer(out, edge_calls(edge, time));
        records_integer(out, edge->untimed_calls);
        records_integer(out, edge->open_frames);
        records_number(out, edge_calls(edge, time) > edge->calls ? NAN : edge->inclusive_seconds);
    } else {
        records_skip(out, 4);
    }
    if (profile->has_samples && row->other) {
        records_text(out, row->other->module_name);
        records_integer(out, edge->samples);
        records_number(out, edge->running_seconds);
        records_number(out, edge->caller ? profile_margin(profile, edge->running_seconds)
                                         : row->other->inclusive_margin_seconds);
        records_number(out, edge->waiting_seconds);
    } else if (profile->has_samples) {
        records_skip(out, 5);
    }
    if (untimed_calls_of(profile))
        records_integer(out, edge->is_indirect);
}

void callers_write_rows(const loaded_run *run, const neighbourhood *around, int format)
{
    const profile_procedure *p = around->procedure;
    const run_profile *profile = &run->profile;
    neighbour own = {.other = p,
                     .edge = {.calls = p->calls,
                              .untimed_calls = p->untimed_calls,
                              .open_frames = p->open_frames,
                              .inclusive_seconds = p->inclusive_seconds,
                              .samples = p->inclusive_samples,
                              .running_seconds = p->inclusive_running_seconds,
                              .waiting_seconds = p->inclusive_waiting_seconds}};
    char *fields = text_format(TRACED_FIELDS "%s%s", profile->has_samples ? SAMPLED_FIELDS : "",
                               untimed_calls_of(profile) ? ",indirect" : "");
    record_writer out;

    records_open(&out, format);
    run_write_json(run, &out.json, "run");
    records_begin_rows(&out, "rows", fields);
    write_row(&out, profile, around->time, "procedure", &own);
    for (size_t i = 0; i < rows_shown(around->limit, around->callers.count); i++)
        write_row(&out, profile, around->time, "caller", &around->callers.items[i]);
    for (size_t i = 0; i < rows_shown(around->limit, around->callees.count); i++)
        write_row(&out, profile, around->time, "callee", &around->callees.items[i]);
    records_close(&out);
    free(fields);
}
