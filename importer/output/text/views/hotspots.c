/* Picks and sorts hotspots. The order decides which kind of time a table shows. */
#include "output/text/records.h"
#include "output/text/views/hotspot_list.h"
#include "support/memory.h"
#include "support/path.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static hotspot rank(const profile_procedure *p, int sort)
{
    const double keys[] = {
        [SORT_RUNNING] = p->running_seconds,
        [SORT_WAITING] = p->waited_seconds,
        [SORT_SELF] = procedure_measured_seconds(p),
        [SORT_INCLUSIVE] = p->inclusive_seconds,
        [SORT_CALLS] = (double)p->calls,
        [SORT_AVERAGE] = procedure_average(p),
        [SORT_P50] = p->p50_seconds,
        [SORT_P90] = p->p90_seconds,
        [SORT_P99] = p->p99_seconds,
        [SORT_MAX] = p->max_seconds,
        [SORT_NAME] = 0,
    };

    return (hotspot){p, isnan(keys[sort]) ? -1 : keys[sort],
                     sort == SORT_RUNNING ? p->inclusive_running_seconds : 0};
}

static int compare_hotspots(const void *left, const void *right)
{
    const hotspot *a = left, *b = right;

    if (a->key != b->key)
        return COMPARE(b->key, a->key);
    if (a->next_key != b->next_key)
        return COMPARE(b->next_key, a->next_key);
    return strcmp(a->procedure->label, b->procedure->label);
}

char *hotspot_source(const profile_procedure *procedure)
{
    const char *file = path_name(procedure->source_file);

    return procedure->source_line ? text_format("%s:%" PRId64, file, procedure->source_line)
                                  : text_copy(file);
}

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
    if (view->format != FORMAT_TABLE || filter_is_set(&view->filter))
        return procedure_ran(p);
    if (time == TIME_WAITING)
        return p->waited_seconds > 0;
    return p->running_seconds > 0 || procedure_was_traced(p) || (p->is_own && p->inclusive_samples);
}

static void print_notes(loaded_run *run, const hotspot_list *list, int format)
{
    bool is_timed = health_has_traced_time(&run->health);

    health_print(&run->health, NULL);
    if (format == FORMAT_TABLE && !run->profile.has_samples && list->rows.count)
        note_print("note: without samples, %s: " SAMPLES_HINT,
                   is_timed ? "times include waits and hooks" : "count mode has no times");
}

bool hotspots_print(loaded_run *run, const hotspot_view *view, error_info *error)
{
    hotspot_list list = {.run = run};

    if (!choose_order(&list, view->sort, error) ||
        !profile_load_percentiles(&run->input, &run->profile, error))
        return false;
    for (size_t i = 0; i < run->profile.procedures.count; i++) {
        const profile_procedure *p = &run->profile.procedures.items[i];

        if (is_listed(p, list.time, view) && filter_passes(&view->filter, p))
            *ARRAY_PUSH(&list.rows) = rank(p, list.sort);
    }
    if (!list.rows.count && filter_is_set(&view->filter))
        return filter_fail(&view->filter, &run->profile, error);
    if (run->input.thread && (list.time == TIME_TRACED || view->format != FORMAT_TABLE))
        health_add_note(&run->health, "no_percentiles", false,
                        "percentiles are kept for all threads together, so --thread has none");
    ARRAY_SORT(&list.rows, compare_hotspots);
    list.shown = rows_shown(view->limit, list.rows.count);
    if (view->format == FORMAT_TABLE) {
        health_focus(&run->health, list.time);
        hotspot_list_print(&list, view->short_names);
    } else {
        hotspot_list_write(&list, view->format);
    }
    print_notes(run, &list, view->format);
    ARRAY_FREE(&list.rows);
    return true;
}
