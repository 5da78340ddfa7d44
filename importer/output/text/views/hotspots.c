/* Picks, sorts and prints hotspots. The order decides which kind of time a table shows. Shares are
 * of the whole run, whatever the filters. */
#include "output/text/views/hotspots.h"

#include "analysis/profile/finding.h"
#include "output/text/figures.h"
#include "output/text/summary.h"

#include <string.h>

#define TRACED_FIELDS                                                                              \
    "name,stable_id_hex,linkage_name,unit_name,source_file,source_line,module_name,calls,"         \
    "unwind_returns,untimed_calls,open_frames,share,self_seconds,inclusive_seconds,"               \
    "open_self_seconds,overhead_seconds,average_seconds,min_seconds,p50_seconds,p90_seconds,"      \
    "p99_seconds,max_seconds"
#define SAMPLED_FIELDS                                                                             \
    ",samples,running_share,running_seconds,margin_seconds,running_seconds_per_call,"              \
    "library_running_seconds,inclusive_running_seconds,waiting_seconds,library_waiting_seconds,"   \
    "inclusive_waiting_seconds,waited_seconds,waited_in"

/* With fewer, a row's margin is over 60% of its time. */
enum { ROUGH_SAMPLES = 10 };

typedef struct {
    const profile_procedure *procedure;
    double key, next_key; /* the second breaks ties */
} hotspot;

typedef struct {
    const loaded_run *run;
    time_kind time;
    int sort; /* never SORT_TIME */
    ARRAY_OF(hotspot) rows;
    size_t shown;
    bool has_overhead, has_bounds, has_rough; /* which marks need a footnote */
} hotspot_list;

static hotspot rank(const run_profile *profile, const profile_procedure *p, int sort)
{
    static const char *const figures[SORT_NAME + 1] = {[SORT_RUNNING] = "running_seconds",
                                                       [SORT_WAITING] = "waited_seconds",
                                                       [SORT_INCLUSIVE] = "inclusive_seconds",
                                                       [SORT_CALLS] = "calls",
                                                       [SORT_AVERAGE] = "average_seconds",
                                                       [SORT_P50] = "p50_seconds",
                                                       [SORT_P90] = "p90_seconds",
                                                       [SORT_P99] = "p99_seconds",
                                                       [SORT_MAX] = "max_seconds"};
    double key = sort == SORT_SELF ? procedure_measured_seconds(p) : 0;

    if (figures[sort])
        key = figure_number(figure_named(figures[sort]), profile, p);
    return (hotspot){p, isnan(key) ? -1 : key,
                     sort == SORT_RUNNING ? p->inclusive_running_seconds : 0};
}

DEFINE_ORDER(compare_hotspots, hotspot, COMPARE(b->key, a->key), COMPARE(b->next_key, a->next_key),
             strcmp(a->procedure->label, b->procedure->label));

static bool choose_order(hotspot_list *list, int sort, error_info *error)
{
    bool suits_any_time = sort == SORT_TIME || sort == SORT_CALLS || sort == SORT_NAME;
    int wanted = sort == SORT_RUNNING   ? TIME_RUNNING
                 : sort == SORT_WAITING ? TIME_WAITING
                                        : TIME_TRACED;

    if (!run_choose_time(list->run, suits_any_time ? -1 : wanted, &list->time, error))
        return false;
    list->sort = sort;
    if (sort == SORT_TIME && list->time == TIME_RUNNING)
        list->sort = SORT_RUNNING;
    else if (sort == SORT_TIME)
        list->sort = health_has_traced_time(&list->run->health) ? SORT_SELF : SORT_CALLS;
    return true;
}

/* A table spares people the library functions that only pass calls on, unless they ask for one. */
static bool is_listed(const profile_procedure *p, time_kind time, const hotspot_view *view)
{
    if (time == TIME_TRACED)
        return procedure_was_traced(p);
    if (!printing_for_people() || filter_is_set(&view->filter))
        return procedure_ran(p);
    if (time == TIME_WAITING)
        return p->waited_seconds > 0;
    return p->running_seconds > 0 || procedure_was_traced(p) || (p->is_own && p->inclusive_samples);
}

/* Calls that were only counted take time from their procedure's self time, and give it to their
 * caller's. A procedure that both loses and gains has no bound on either side. */
static void put_traced(sheet *out, hotspot_list *list, const profile_procedure *p)
{
    bool is_overhead = p->overhead_seconds > procedure_measured_seconds(p) / 2 && !p->is_counted;
    bool is_unknown = p->is_counted && (p->holds_counted || p->calls == p->untimed_calls);
    const char *least = p->is_counted ? "≥" : NULL;

    if (!is_unknown) {
        figures_put_amount(out, &list->run->profile, TIME_TRACED, procedure_measured_seconds(p),
                           p->holds_counted ? "≤" : least);
        sheet_seconds(out, "self", procedure_if_timed(p, p->self_seconds))->sign = least;
        list->has_bounds |= p->is_counted || p->holds_counted;
    }
    sheet_seconds(out, "open", p->open_frames ? p->open_self_seconds : NAN);
    sheet_seconds(out, "inclusive", procedure_if_timed(p, p->inclusive_seconds))->sign = least;
    figures_put_name(out, NULL, p, is_overhead ? " *" : NULL);
    list->has_overhead |= is_overhead;
}

/* Adds the marks and bounds that only people get. */
static void put_for_people(sheet *out, hotspot_list *list, const profile_procedure *p)
{
    const run_profile *profile = &list->run->profile;
    double seconds = procedure_seconds(p, list->time);

    figures_put_name(out, NULL, p, NULL);
    if (list->time == TIME_WAITING) {
        figures_put_amount(out, profile, TIME_WAITING, seconds, NULL);
        sheet_seconds(out, "per_call", profile_per_call(profile, seconds, p->calls));
    } else if (list->time == TIME_RUNNING && p->samples && p->samples < ROUGH_SAMPLES) {
        sheet_number(out, "running_share", UNIT_SHARE,
                     profile_share_of(profile, TIME_RUNNING, seconds))
            ->sign = "~";
        list->has_rough = true;
    } else if (list->time == TIME_TRACED && health_has_traced_time(&list->run->health)) {
        put_traced(out, list, p);
    } else {
        sheet_number(out, "of_all", UNIT_SHARE, (double)p->calls / (double)profile->calls);
    }
}

static void print_rows(hotspot_list *list)
{
    bool is_timed = health_has_traced_time(&list->run->health);
    const sheet_column traced[] = {
        {"share", "share", 0},
        {"", "bar", 6},
        {"self", "self", 0},
        {"open", "open", 0},
        {"inclusive", "inclusive", list->sort == SORT_INCLUSIVE ? 0 : 7},
        {"calls", "calls", 0},
        {"untimed", "untimed_calls", IF_ANY},
        {"average", list->sort == SORT_AVERAGE ? "average_seconds" : "", DIM},
        {"p50", "p50_seconds", DIM | (list->sort == SORT_P50 ? 0 : 4)},
        {"p90", "p90_seconds", DIM | (list->sort == SORT_P90 ? 0 : 1)},
        {"p99", "p99_seconds", DIM | (list->sort == SORT_P99 ? 0 : 3)},
        {"max", "max_seconds", DIM | (list->sort == SORT_MAX ? 0 : 5)},
        {"procedure", "name", 0},
        {"source", "source", DIM | 2},
        {0}};
    const sheet_column counted[] = {
        {"calls", "calls", 0},    {"of all", "of_all", 0},       {"", "bar", 2},
        {"procedure", "name", 0}, {"source", "source", DIM | 1}, {0}};
    const sheet_column running[] = {{"share", "running_share", 0},
                                    {"", "bar", 4},
                                    {"running", "running_seconds", 0},
                                    {"margin", "margin_seconds", DIM},
                                    {"calls", "calls", IF_ANY},
                                    {"untimed", is_timed ? "untimed_calls" : "", IF_ANY | 3},
                                    {"per call", "running_seconds_per_call", 7},
                                    {"library", "library_running_seconds", IF_ANY | 6},
                                    {"inclusive", "inclusive_running_seconds", 5},
                                    {"max", "max_seconds", DIM | 2},
                                    {"procedure", "name", 0},
                                    {"source", "source", DIM | 1},
                                    {0}};
    const sheet_column waiting[] = {{"share", "share", 0},
                                    {"", "bar", 3},
                                    {"waiting", "amount", 0},
                                    {"margin", "margin", DIM},
                                    {"calls", "calls", IF_ANY},
                                    {"per call", "per_call", 4},
                                    {"inclusive", "inclusive_waiting_seconds", 2},
                                    {"procedure", "name", 0},
                                    {"source", "source", DIM | 1},
                                    {"mostly in", "waited_in", 5},
                                    {0}};
    const sheet_column *columns[] = {is_timed ? traced : counted, running, waiting};
    sheet out;

    sheet_begin(&out, "procedures",
                list->run->profile.has_samples ? TRACED_FIELDS SAMPLED_FIELDS : TRACED_FIELDS,
                columns[list->time]);
    for (size_t i = 0; i < list->shown; i++) {
        const profile_procedure *p = list->rows.items[i].procedure;

        figures_put(&out, list->run, p);
        sheet_text(&out, "waited_in", p->waited_in ? p->waited_in->name : NULL);
        if (printing_for_people())
            put_for_people(&out, list, p);
        sheet_end_row(&out);
    }
    sheet_end(&out);
}

static void print_finding(const hotspot_list *list)
{
    procedure_list listed = {0};

    for (size_t i = 0; i < list->rows.count; i++)
        *ARRAY_PUSH(&listed) = list->rows.items[i].procedure;

    const char *finding = finding_describe(&list->run->profile, &listed);
    if (finding)
        sheet_footnote("%s", finding);
    ARRAY_FREE(&listed);
}

static void print_footer(const hotspot_list *list)
{
    short_text more = format_counted((int64_t)(list->rows.count - list->shown), "more procedure");
    double rest_seconds = 0;
    bool is_whole = true;

    for (size_t i = list->shown; i < list->rows.count; i++) {
        rest_seconds += procedure_seconds(list->rows.items[i].procedure, list->time);
        is_whole &= list->time != TIME_TRACED || !list->rows.items[i].procedure->is_counted;
    }
    if (list->time == TIME_RUNNING)
        print_finding(list);
    if (list->has_overhead)
        sheet_footnote("* most of its self time is the profiler's own");
    if (list->has_bounds)
        sheet_footnote("≥ covers only the timed calls, and ≤ includes untimed callees");
    if (list->has_rough)
        sheet_footnote("~ rests on under %d samples, which is too few", ROUGH_SAMPLES);
    if (list->shown < list->rows.count && !is_whole)
        sheet_footnote("%s; --limit 0 shows all", more.text);
    else if (list->shown < list->rows.count)
        sheet_footnote(
            "%s with %s of the time; --limit 0 shows all", more.text,
            format_share(fmax(profile_share_of(&list->run->profile, list->time, rest_seconds), 0))
                .text);
}

bool hotspots_print(loaded_run *run, const hotspot_view *view, error_info *error)
{
    hotspot_list list = {.run = run};

    if (!choose_order(&list, view->sort, error))
        return false;
    profile_load_percentiles(&run->input, &run->profile);
    if (!query_check(error))
        return false;
    FOR_EACH (const profile_procedure, p, &run->profile.procedures) {
        if (is_listed(p, list.time, view) && filter_passes(&view->filter, p))
            *ARRAY_PUSH(&list.rows) = rank(&run->profile, p, list.sort);
    }
    if (!list.rows.count && filter_is_set(&view->filter))
        return filter_fail(&view->filter, &run->profile, error);
    if (run->input.thread && (list.time == TIME_TRACED || !printing_for_people()))
        health_add_note(&run->health, "no_percentiles", false,
                        "percentiles are kept for all threads together, so --thread has none");
    ARRAY_SORT(&list.rows, compare_hotspots);
    list.shown = rows_shown(view->limit, list.rows.count);
    run_print_heading(run, list.time);
    print_rows(&list);
    print_footer(&list);
    run_print_notes(&run->health, NULL);
    if (printing_for_people() && !run->profile.has_samples && list.rows.count)
        note_print("note: without samples, %s: " SAMPLES_HINT, health_has_traced_time(&run->health)
                                                                   ? "times include waits and hooks"
                                                                   : "count mode has no times");
    ARRAY_FREE(&list.rows);
    return true;
}
