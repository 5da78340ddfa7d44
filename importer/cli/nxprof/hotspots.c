/* Picks, sorts and prints hotspots. Shares are always of the whole run, whatever the filters. */
#include "cli/nxprof/hotspots.h"

#include "cli/nxprof/shared_options.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "support/memory.h"
#include "support/path.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    const profile_procedure *procedure;
    double key;
} hotspot;

typedef ARRAY_OF(hotspot) hotspot_list;

static double sort_key(const profile_procedure *p, int sort)
{
    const double keys[] = {
        [SORT_SELF] = procedure_measured_seconds(p),
        [SORT_INCLUSIVE] = p->inclusive_seconds,
        [SORT_CALLS] = (double)p->calls,
        [SORT_AVERAGE] = p->average_seconds,
        [SORT_P50] = p->p50_seconds,
        [SORT_P90] = p->p90_seconds,
        [SORT_P99] = p->p99_seconds,
        [SORT_MAX] = p->max_seconds,
        [SORT_NAME] = 0,
    };

    return isnan(keys[sort]) ? -1 : keys[sort];
}

static int compare_hotspots(const void *left, const void *right)
{
    const hotspot *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? 1 : -1;
    return strcmp(a->procedure->label, b->procedure->label);
}

static bool is_mostly_overhead(const profile_procedure *p)
{
    return p->overhead_seconds > procedure_measured_seconds(p) / 2;
}

char *hotspot_source(const profile_procedure *procedure)
{
    const char *file = path_name(procedure->source_file);

    return procedure->source_line ? text_format("%s:%" PRId64, file, procedure->source_line)
                                  : text_copy(file);
}

static void add_row(text_table *table, const run_profile *profile, const profile_procedure *p,
                    int sort)
{
    char *remark = text_format("%s%s", p->remark, is_mostly_overhead(p) ? " *" : "");
    char *source = hotspot_source(p);

    table_add_share(table, profile_share(profile, procedure_measured_seconds(p)));
    table_add_seconds(table, STYLE_PLAIN, procedure_if_timed(p, p->self_seconds));
    table_add_seconds(table, STYLE_PLAIN, p->open_frames ? p->open_self_seconds : NAN);
    table_add_seconds(table, STYLE_PLAIN, procedure_if_timed(p, p->inclusive_seconds));
    table_add(table, STYLE_PLAIN, format_count(p->calls).text);
    table_add(table, STYLE_PLAIN, p->untimed_calls ? format_count(p->untimed_calls).text : "");
    table_add_seconds(table, STYLE_DIM, sort == SORT_AVERAGE ? p->average_seconds : NAN);
    table_add_seconds(table, STYLE_DIM, p->p50_seconds);
    table_add_seconds(table, STYLE_DIM, p->p90_seconds);
    table_add_seconds(table, STYLE_DIM, p->p99_seconds);
    table_add_seconds(table, STYLE_DIM, sort == SORT_MAX ? p->max_seconds : NAN);
    table_add_name(table, STYLE_CYAN, NULL, p->name, remark);
    table_add(table, STYLE_DIM, source);
    free(remark);
    free(source);
}

static void print_footer(text_table *table, const run_profile *profile, const hotspot_list *list,
                         size_t shown)
{
    bool starred = false;
    double rest_seconds = 0;

    for (size_t i = 0; i < list->count; i++) {
        if (i < shown)
            starred |= is_mostly_overhead(list->items[i].procedure);
        else
            rest_seconds += procedure_measured_seconds(list->items[i].procedure);
    }
    if (starred)
        table_footnote(table, "* most of its self time is the profiler's own");
    if (shown < list->count)
        table_footnote(table, "%s with %s of the time; --limit 0 shows all",
                       format_counted((int64_t)(list->count - shown), "more procedure").text,
                       format_share(fmax(profile_share(profile, rest_seconds), 0)).text);
}

static void print_table(const loaded_run *run, const hotspot_list *list, size_t shown, int sort)
{
    const table_column columns[] = {
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_TEXT, 5},
        {"self", COLUMN_NUMBER, 0},
        {"open", COLUMN_NUMBER, 0},
        {"inclusive", COLUMN_NUMBER, sort == SORT_INCLUSIVE ? 0 : 6},
        {"calls", COLUMN_NUMBER, 0},
        {"untimed", COLUMN_NUMBER, 0},
        {"average", COLUMN_NUMBER, 0},
        {"p50", COLUMN_NUMBER, sort == SORT_P50 ? 0 : 4},
        {"p90", COLUMN_NUMBER, sort == SORT_P90 ? 0 : 1},
        {"p99", COLUMN_NUMBER, sort == SORT_P99 ? 0 : 3},
        {"max", COLUMN_NUMBER, 0},
        {"procedure", COLUMN_NAME, 0},
        {"source", COLUMN_TEXT, 2},
    };
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    run_print_heading(run);
    for (size_t i = 0; i < shown; i++)
        add_row(&table, &run->profile, list->items[i].procedure, sort);
    table_print(&table);
    print_footer(&table, &run->profile, list, shown);
}

static void write_row(record_writer *out, const run_profile *profile, const profile_procedure *p)
{
    records_text(out, p->name);
    records_text(out, p->stable_id);
    records_text(out, *p->linkage_name ? p->linkage_name : NULL);
    records_text(out, p->unit_name);
    records_text(out, p->source_file);
    records_integer(out, p->source_line);
    records_text(out, p->module_name);
    records_integer(out, p->calls);
    records_integer(out, p->unwind_returns);
    records_integer(out, p->untimed_calls);
    records_integer(out, p->open_frames);
    records_number(out, profile_share(profile, procedure_measured_seconds(p)));

    const double times[] = {p->self_seconds,     p->inclusive_seconds, p->open_self_seconds,
                            p->overhead_seconds, p->average_seconds,   p->min_seconds,
                            p->p50_seconds,      p->p90_seconds,       p->p99_seconds,
                            p->max_seconds};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        records_number(out, times[i]);
}

static void write_rows(const loaded_run *run, const hotspot_list *list, size_t shown, int format)
{
    record_writer out;

    records_open(&out, format);
    run_write_json(run, &out.json, "run");
    records_begin_rows(&out, "procedures",
                       "name,stable_id_hex,linkage_name,unit_name,source_file,source_line,"
                       "module_name,calls,unwind_returns,untimed_calls,open_frames,share,"
                       "self_seconds,inclusive_seconds,open_self_seconds,overhead_seconds,"
                       "average_seconds,min_seconds,p50_seconds,p90_seconds,p99_seconds,"
                       "max_seconds");
    for (size_t i = 0; i < shown; i++)
        write_row(&out, &run->profile, list->items[i].procedure);
    records_close(&out);
}

bool hotspots_print(loaded_run *run, const hotspot_view *view, error_info *error)
{
    hotspot_list list = {0};

    if (!profile_load_percentiles(&run->input, &run->profile, error))
        return false;
    for (size_t i = 0; i < run->profile.procedures.count; i++) {
        const profile_procedure *p = &run->profile.procedures.items[i];

        if (procedure_ran(p) && filter_passes(&view->filter, p))
            *ARRAY_PUSH(&list) = (hotspot){p, sort_key(p, view->sort)};
    }
    if (!list.count && filter_is_set(&view->filter))
        return filter_fail(&view->filter, &run->profile, error);
    if (run->input.thread)
        health_add_note(&run->health, "no_percentiles", false,
                        "percentiles are kept for all threads together, so --thread has none");
    ARRAY_SORT(&list, compare_hotspots);

    size_t shown = rows_shown(view->limit, list.count);
    if (view->format == FORMAT_TABLE)
        print_table(run, &list, shown, view->sort);
    else
        write_rows(run, &list, shown, view->format);
    health_print(&run->health, NULL);
    ARRAY_FREE(&list);
    return true;
}
