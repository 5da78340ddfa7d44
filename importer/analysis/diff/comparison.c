/* Merges two profiles, which are both in profile_order. */
#include "analysis/diff/comparison.h"

#include <math.h>
#include <string.h>

static double measure_of(const loaded_run *run, const profile_procedure *p, int measure)
{
    if (!p)
        return 0;
    if (measure_is_heap(measure))
        return procedure_seconds(p, measure_time(measure)) / (double)run->health.repetitions;

    const double sums[] = {[MEASURE_SELF] = procedure_measured_seconds(p),
                           [MEASURE_INCLUSIVE] = p->inclusive_seconds,
                           [MEASURE_CALLS] = (double)p->calls,
                           [MEASURE_RUNNING] = p->running_seconds,
                           [MEASURE_BENEATH] =
                               p->inclusive_running_seconds + p->inclusive_waiting_seconds};
    return sums[measure] / (double)run->health.repetitions;
}

measured_change pair_measure(const run_comparison *comparison, const procedure_pair *pair,
                             int measure)
{
    return (measured_change){measure_of(comparison->before, pair->before, measure),
                             measure_of(comparison->after, pair->after, measure)};
}

double change_fraction(measured_change change)
{
    if (change.before == 0)
        return change.after > 0 ? INFINITY : 0;
    return change_growth(change) / change.before;
}

/* Code that is not instrumented has only its name to go by. */
static int compare_ids(const profile_procedure *a, const profile_procedure *b)
{
    return *a->stable_id || *b->stable_id ? strcmp(a->stable_id, b->stable_id)
                                          : strcmp(a->name, b->name);
}

static bool shares_id(const run_profile *profile, size_t index)
{
    const profile_procedure *p = &profile->procedures.items[index];

    return (index + 1 < profile->procedures.count && compare_ids(p, p + 1) == 0) ||
           (index > 0 && compare_ids(p, p - 1) == 0);
}

/* Names and modules decide only where an id is not unique. */
static int merge_order(const run_profile *before, size_t i, const run_profile *after, size_t j)
{
    if (i == before->procedures.count || j == after->procedures.count)
        return i == before->procedures.count ? 1 : -1;

    const profile_procedure *a = &before->procedures.items[i], *b = &after->procedures.items[j];
    return shares_id(before, i) || shares_id(after, j) ? profile_order(a, b) : compare_ids(a, b);
}

static double size_of(const procedure_pair *pair)
{
    return fabs(change_growth(pair->change));
}

static bool is_real(const procedure_pair *pair)
{
    return size_of(pair) > 0 && !change_is_noise(pair->change, pair->margin);
}

DEFINE_ORDER(largest_first, procedure_pair, is_real(b) - is_real(a),
             COMPARE(size_of(b), size_of(a)),
             strcmp(pair_procedure(a)->label, pair_procedure(b)->label), !b->after - !a->after);

static const profile_procedure *if_ran(const profile_procedure *p, int measure)
{
    if (measure_is_heap(measure))
        return procedure_ran(p) ? p : NULL;

    bool ran = measure == MEASURE_BENEATH ? procedure_ran(p) : procedure_was_traced(p);

    return ran || (measure == MEASURE_RUNNING && p->inclusive_running_seconds > 0) ? p : NULL;
}

void comparison_make(run_comparison *comparison, const procedure_filter *filter)
{
    const run_profile *before = &comparison->before->profile, *after = &comparison->after->profile;
    int measure = comparison->measure;

    comparison->total.measure = measure;
    comparison->elapsed.measure = MEASURE_WALL;
    comparison->elapsed.change =
        comparison_means(comparison, comparison->before->extent.elapsed_seconds,
                         comparison->after->extent.elapsed_seconds);
    for (size_t i = 0, j = 0; i < before->procedures.count || j < after->procedures.count;) {
        int order = merge_order(before, i, after, j);
        procedure_pair pair = {
            .before = order <= 0 ? if_ran(&before->procedures.items[i++], measure) : NULL,
            .after = order >= 0 ? if_ran(&after->procedures.items[j++], measure) : NULL};

        if (!(pair.before && filter_passes(filter, pair.before)) &&
            !(pair.after && filter_passes(filter, pair.after)))
            continue;
        pair.change = pair_measure(comparison, &pair, measure);
        comparison->total.change.before += pair.change.before;
        comparison->total.change.after += pair.change.after;
        *ARRAY_PUSH(&comparison->pairs) = pair;
    }
    comparison_set_margins(comparison);
    ARRAY_SORT(&comparison->pairs, largest_first);
}
