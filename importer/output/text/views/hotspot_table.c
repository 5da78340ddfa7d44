/* The table of hotspots, for each kind of time. Shares are of the whole run, whatever the filters.
 */
#include "output/text/views/hotspot_list.h"

#include "analysis/profile/finding.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "support/memory.h"

/* With fewer, a row's margin is over 60% of its time. */
enum { ROUGH_SAMPLES = 10 };

typedef struct {
    const hotspot_list *list;
    const run_profile *profile;
    text_table table;
    bool has_overhead, has_bounds, has_rough; /* which marks need a footnote */
} hotspot_printer;

static void add_name(text_table *table, const profile_procedure *p, const char *mark)
{
    char *remark = text_format("%s%s", p->remark, mark), *source = hotspot_source(p);

    table_add_name(table, p->is_own ? STYLE_CYAN : STYLE_PLAIN, NULL, p->name, remark);
    table_add(table, STYLE_DIM, source);
    free(remark);
    free(source);
}

/* Calls that were only counted take time from their procedure's self time, and give it to their
 * caller's. A procedure that both loses and gains has no bound on either side. */
static void add_traced_row(hotspot_printer *printer, const profile_procedure *p)
{
    text_table *table = &printer->table;
    bool is_overhead = p->overhead_seconds > procedure_measured_seconds(p) / 2 && !p->is_counted;
    bool is_unknown = p->is_counted && (p->holds_counted || p->calls == p->untimed_calls);
    const char *sign = p->is_counted ? "≥" : p->holds_counted ? "≤" : "";
    double share = profile_share(printer->profile, procedure_measured_seconds(p));

    table_add_signed_share(table, sign, is_unknown ? NAN : share);
    table_add_bound(table, is_unknown ? NAN : procedure_if_timed(p, p->self_seconds),
                    p->is_counted);
    table_add_seconds(table, STYLE_PLAIN, p->open_frames ? p->open_self_seconds : NAN);
    table_add_bound(table, procedure_if_timed(p, p->inclusive_seconds), p->is_counted);
    table_add_count(table, p->calls, true);
    table_add_count(table, p->untimed_calls, p->untimed_calls > 0);
    table_add_seconds(table, STYLE_DIM,
                      printer->list->sort == SORT_AVERAGE ? procedure_average(p) : NAN);
    table_add_seconds(table, STYLE_DIM, p->p50_seconds);
    table_add_seconds(table, STYLE_DIM, p->p90_seconds);
    table_add_seconds(table, STYLE_DIM, p->p99_seconds);
    table_add_seconds(table, STYLE_DIM, p->max_seconds);
    add_name(table, p, is_overhead ? " *" : "");
    printer->has_overhead |= is_overhead;
    printer->has_bounds |= *sign && !is_unknown;
}

static void add_counted_row(hotspot_printer *printer, const profile_procedure *p)
{
    table_add_count(&printer->table, p->calls, true);
    table_add_share(&printer->table, (double)p->calls / (double)printer->profile->calls);
    add_name(&printer->table, p, "");
}

static double if_any(double seconds)
{
    return seconds > 0 ? seconds : NAN;
}

static void add_running_row(hotspot_printer *printer, const profile_procedure *p)
{
    text_table *table = &printer->table;
    bool is_rough = p->samples && p->samples < ROUGH_SAMPLES;
    bool is_timed = health_has_traced_time(&printer->list->run->health);

    table_add_signed_share(table, is_rough ? "~" : "",
                           profile_share_of(printer->profile, TIME_RUNNING, p->running_seconds));
    table_add_seconds(table, STYLE_PLAIN, p->running_seconds);
    table_add_margin(table, p->margin_seconds);
    table_add_count(table, p->calls, p->calls > 0);
    table_add_count(table, p->untimed_calls, p->untimed_calls && is_timed);
    table_add_seconds(table, STYLE_PLAIN,
                      profile_per_call(printer->profile, p->running_seconds, p->calls));
    table_add_seconds(table, STYLE_PLAIN, if_any(p->library_running_seconds));
    table_add_seconds(table, STYLE_PLAIN, p->inclusive_running_seconds);
    table_add_seconds(table, STYLE_DIM, p->max_seconds);
    add_name(table, p, "");
    printer->has_rough |= is_rough;
}

static void add_waiting_row(hotspot_printer *printer, const profile_procedure *p)
{
    text_table *table = &printer->table;
    const run_profile *profile = printer->profile;

    table_add_share(table, profile_share_of(profile, TIME_WAITING, p->waited_seconds));
    table_add_seconds(table, STYLE_PLAIN, p->waited_seconds);
    table_add_margin(table, profile_margin_of(profile, TIME_WAITING, p->waited_seconds));
    table_add_count(table, p->calls, p->calls > 0);
    table_add_seconds(table, STYLE_PLAIN, profile_per_call(profile, p->waited_seconds, p->calls));
    table_add_seconds(table, STYLE_PLAIN, p->inclusive_waiting_seconds);
    add_name(table, p, "");
    table_add(table, STYLE_PLAIN, p->waited_in ? p->waited_in->name : "");
}

static void print_finding(hotspot_printer *printer)
{
    procedure_list listed = {0};

    for (size_t i = 0; i < printer->list->rows.count; i++)
        *ARRAY_PUSH(&listed) = printer->list->rows.items[i].procedure;

    char *finding = finding_describe(printer->profile, &listed);
    if (finding)
        table_footnote(&printer->table, "%s", finding);
    free(finding);
    ARRAY_FREE(&listed);
}

static void print_footer(hotspot_printer *printer)
{
    const hotspot_list *list = printer->list;
    text_table *table = &printer->table;
    short_text more = format_counted((int64_t)(list->rows.count - list->shown), "more procedure");
    double rest_seconds = 0;
    bool is_whole = true;

    for (size_t i = list->shown; i < list->rows.count; i++) {
        rest_seconds += procedure_seconds(list->rows.items[i].procedure, list->time);
        is_whole &= list->time != TIME_TRACED || !list->rows.items[i].procedure->is_counted;
    }
    if (list->time == TIME_RUNNING)
        print_finding(printer);
    if (printer->has_overhead)
        table_footnote(table, "* most of its self time is the profiler's own");
    if (printer->has_bounds)
        table_footnote(table, "≥ covers only the timed calls, and ≤ includes untimed callees");
    if (printer->has_rough)
        table_footnote(table, "~ rests on under %d samples, which is too few", ROUGH_SAMPLES);
    if (list->shown < list->rows.count && !is_whole)
        table_footnote(table, "%s; --limit 0 shows all", more.text);
    else if (list->shown < list->rows.count)
        table_footnote(
            table, "%s with %s of the time; --limit 0 shows all", more.text,
            format_share(fmax(profile_share_of(printer->profile, list->time, rest_seconds), 0))
                .text);
}

static void print_table(hotspot_printer *printer, const table_column *columns, size_t count,
                        void (*add_row)(hotspot_printer *, const profile_procedure *))
{
    const hotspot_list *list = printer->list;

    printer->table.columns = columns;
    printer->table.column_count = count;
    run_print_time_heading(list->run, list->time);
    run_print_other_times(list->run, list->time);
    for (size_t i = 0; i < list->shown; i++)
        add_row(printer, list->rows.items[i].procedure);
    table_print(&printer->table);
    print_footer(printer);
}

void hotspot_list_print(const hotspot_list *list, bool short_names)
{
    const table_column traced[] = {
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_TEXT, 6},
        {"self", COLUMN_NUMBER, 0},
        {"open", COLUMN_NUMBER, 0},
        {"inclusive", COLUMN_NUMBER, list->sort == SORT_INCLUSIVE ? 0 : 7},
        {"calls", COLUMN_NUMBER, 0},
        {"untimed", COLUMN_NUMBER, 0},
        {"average", COLUMN_NUMBER, 0},
        {"p50", COLUMN_NUMBER, list->sort == SORT_P50 ? 0 : 4},
        {"p90", COLUMN_NUMBER, list->sort == SORT_P90 ? 0 : 1},
        {"p99", COLUMN_NUMBER, list->sort == SORT_P99 ? 0 : 3},
        {"max", COLUMN_NUMBER, list->sort == SORT_MAX ? 0 : 5},
        {"procedure", COLUMN_NAME, 0},
        {"source", COLUMN_TEXT, 2},
    };
    static const table_column counted[] = {
        {"calls", COLUMN_NUMBER, 0},   {"of all", COLUMN_NUMBER, 0}, {"", COLUMN_TEXT, 2},
        {"procedure", COLUMN_NAME, 0}, {"source", COLUMN_TEXT, 1},
    };
    static const table_column running[] = {
        {"share", COLUMN_NUMBER, 0},     {"", COLUMN_TEXT, 4},
        {"running", COLUMN_NUMBER, 0},   {"margin", COLUMN_NUMBER, 0},
        {"calls", COLUMN_NUMBER, 0},     {"untimed", COLUMN_NUMBER, 3},
        {"per call", COLUMN_NUMBER, 7},  {"library", COLUMN_NUMBER, 6},
        {"inclusive", COLUMN_NUMBER, 5}, {"max", COLUMN_NUMBER, 2},
        {"procedure", COLUMN_NAME, 0},   {"source", COLUMN_TEXT, 1},
    };
    static const table_column waiting[] = {
        {"share", COLUMN_NUMBER, 0},     {"", COLUMN_TEXT, 3},
        {"waiting", COLUMN_NUMBER, 0},   {"margin", COLUMN_NUMBER, 0},
        {"calls", COLUMN_NUMBER, 0},     {"per call", COLUMN_NUMBER, 4},
        {"inclusive", COLUMN_NUMBER, 2}, {"procedure", COLUMN_NAME, 0},
        {"source", COLUMN_TEXT, 1},      {"mostly in", COLUMN_TEXT, 5},
    };
    hotspot_printer printer = {
        .list = list, .profile = &list->run->profile, .table.has_short_names = short_names};

    if (list->time == TIME_RUNNING)
        print_table(&printer, running, COUNT_OF(running), add_running_row);
    else if (list->time == TIME_WAITING)
        print_table(&printer, waiting, COUNT_OF(waiting), add_waiting_row);
    else if (health_has_traced_time(&list->run->health))
        print_table(&printer, traced, COUNT_OF(traced), add_traced_row);
    else
        print_table(&printer, counted, COUNT_OF(counted), add_counted_row);
}
