/* Loads the procedures first, then lets one query after another fill in their figures. */
#include "analysis/profile/profile.h"

#include "support/memory.h"
#include "support/path.h"

#include "counted_callers.sql.h"
#include "hotspots.sql.h"
#include "open_procedures.sql.h"
#include "percentiles.sql.h"
#include "procedures.sql.h"
#include "thread_hotspots.sql.h"

#include <string.h>

int profile_order(const void *left, const void *right)
{
    const profile_procedure *a = left, *b = right;
    int order = strcmp(a->stable_id, b->stable_id);

    order = order ? order : strcmp(a->name, b->name);
    return order || *a->stable_id ? order : strcmp(a->module_name, b->module_name);
}

procedure_list profile_list(const run_profile *profile)
{
    procedure_list all = {0};

    FOR_EACH (const profile_procedure, p, &profile->procedures)
        *ARRAY_PUSH(&all) = p;
    return all;
}

profile_procedure *profile_get(const run_profile *profile, const char *stable_id, const char *name)
{
    const profile_procedure key = {
        .stable_id = (char *)stable_id, .name = (char *)name, .module_name = ""};

    return ARRAY_FIND(&profile->procedures, &key, profile_order);
}

profile_procedure *profile_read_key(const run_profile *profile, run_query *query)
{
    const char *stable_id = query_text(query);

    return profile_get(profile, stable_id, query_text(query));
}

static void load_procedures(const run_input *input, run_profile *profile)
{
    for (run_query query = query_start(input, procedures_sql); query_next(&query);) {
        profile_procedure *p = ARRAY_PUSH(&profile->procedures);

        p->stable_id = text_copy(query_text(&query));
        p->name = text_copy(query_text(&query));
        p->linkage_name = text_copy(query_text(&query));
        p->unit_name = text_copy(query_text(&query));
        p->source_file = text_copy(query_text(&query));
        p->source_line = query_integer(&query);
        p->module_name = text_copy(query_text(&query));
        p->is_own = query_integer(&query);
        p->is_zone = query_integer(&query);
        p->is_unknown_callers = query_integer(&query);
        p->has_calls = query_integer(&query);
        p->is_unplaced = query_integer(&query);
        p->average_seconds = p->overhead_seconds = p->min_seconds = p->max_seconds = NAN;
        p->p50_seconds = p->p90_seconds = p->p99_seconds = NAN;
    }
}

DEFINE_POINTER_ORDER(compare_names, profile_procedure, strcmp(a->name, b->name),
                     strcmp(path_name(a->source_file), path_name(b->source_file)));

/* Code without a name is already called after its module. */
static char *module_remark(const profile_procedure *p, bool has_namesake)
{
    bool is_needed = has_namesake || (!p->is_own && !text_starts_with(p->name, p->module_name));

    return is_needed && *p->module_name ? text_format(" [%s]", p->module_name) : text_copy("");
}

/* Namesakes are told apart by their files, or failing that by their stable ids. */
static void make_labels(run_profile *profile)
{
    ARRAY_OF(profile_procedure *) sorted = {0};

    FOR_EACH (profile_procedure, p, &profile->procedures)
        *ARRAY_PUSH(&sorted) = p;
    ARRAY_SORT(&sorted, compare_names);
    for (size_t i = 0; i < sorted.count; i++) {
        profile_procedure *p = sorted.items[i];
        const char *mark = NULL, *file = path_name(p->source_file);

        for (size_t j = i ? i - 1 : 1; j < sorted.count && j <= i + 1; j += 2) {
            if (strcmp(p->name, sorted.items[j]->name) != 0)
                continue;
            if (!*file || compare_names(&sorted.items[i], &sorted.items[j]) == 0)
                mark = p->stable_id;
            else if (!mark)
                mark = file;
        }
        if (!*p->stable_id)
            p->remark = module_remark(p, mark != NULL);
        else if (mark || !*p->name)
            p->remark = text_format(" [%s]", mark ? mark : p->stable_id);
        else
            p->remark = text_copy("");
        p->label = text_format("%s%s", p->name, p->remark);
    }
    ARRAY_FREE(&sorted);
}

static void load_totals(const run_input *input, run_profile *profile)
{
    run_query query = query_start(input, input->thread ? thread_hotspots_sql : hotspots_sql);

    while (query_next(&query)) {
        profile_procedure *p = profile_read_key(profile, &query);

        if (!p)
            continue;
        profile->calls += p->calls = query_integer(&query);
        p->unwind_returns = query_integer(&query);
        p->untimed_calls = query_integer(&query);
        /* Count mode has no times. A total over no timed call is 0. */
        profile->self_seconds += p->self_seconds = fmax(query_number(&query), 0);
        p->inclusive_seconds = fmax(query_number(&query), 0);
        p->average_seconds = query_number(&query);
        p->overhead_seconds = query_number(&query);
        p->is_counted = query_integer(&query) > 0;
    }
}

static void load_open_frames(const run_input *input, run_profile *profile)
{
    for (run_query query = query_start(input, open_procedures_sql); query_next(&query);) {
        profile_procedure *p = profile_read_key(profile, &query);

        if (!p)
            continue;
        p->open_frames = query_integer(&query);
        profile->open_self_seconds += p->open_self_seconds = query_number(&query);
    }
}

static void mark_holders(const run_input *input, run_profile *profile)
{
    for (run_query query = query_start(input, counted_callers_sql); query_next(&query);) {
        profile_procedure *p = profile_read_key(profile, &query);

        if (p)
            p->holds_counted = true;
    }
}

void profile_load(const run_input *input, run_profile *profile)
{
    load_procedures(input, profile);
    make_labels(profile);
    load_totals(input, profile);
    load_open_frames(input, profile);
    mark_holders(input, profile);
    profile_load_samples(input, profile);
    heap_load(input, profile);
}

void profile_load_percentiles(const run_input *input, run_profile *profile)
{
    for (run_query query = query_start(input, percentiles_sql); query_next(&query);) {
        profile_procedure *p = profile_read_key(profile, &query);

        if (!p || p->is_counted)
            continue;
        p->min_seconds = query_number(&query);
        p->p50_seconds = query_number(&query);
        p->p90_seconds = query_number(&query);
        p->p99_seconds = query_number(&query);
        p->max_seconds = query_number(&query);
    }
}

heap_amounts profile_known_heap(const run_profile *profile, const heap_amounts *part)
{
    heap_amounts known = *part;

    for (size_t i = 0; i < HEAP_FIGURES; i++)
        if (isnan(profile->heap.totals[MEMORY_HEAP].of[i]))
            known.of[i] = NAN;
    return known;
}

double profile_seconds(const run_profile *profile, time_kind time)
{
    if (time == TIME_TRACED)
        return profile->self_seconds + profile->open_self_seconds;
    if (time_is_heap(time))
        return profile->heap.totals[MEMORY_HEAP].of[heap_figure_of(time)];
    return time == TIME_RUNNING ? profile->running_seconds : profile->waiting_seconds;
}

double profile_share_of(const run_profile *profile, time_kind time, double seconds)
{
    double all = profile_seconds(profile, time);

    return all > 0 ? seconds / all : NAN;
}

void profile_free(run_profile *profile)
{
    FOR_EACH (profile_procedure, p, &profile->procedures) {
        char *texts[] = {p->stable_id,   p->name,        p->linkage_name, p->unit_name,
                         p->source_file, p->module_name, p->remark,       p->label};

        for (size_t j = 0; j < COUNT_OF(texts); j++)
            free(texts[j]);
    }
    ARRAY_FREE(&profile->procedures);
    ARRAY_FREE(&profile->codes);
    heap_free(&profile->heap);
    *profile = (run_profile){0};
}
