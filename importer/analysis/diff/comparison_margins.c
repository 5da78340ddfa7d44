/* Sets a comparison's margins from the spread of its runs' repetitions, or else from sampling.
 *
 * One comparison in 20 may raise a false alarm, however many procedures it has. Half of that risk
 * goes to the total, and the procedures divide the rest by their shares, so that a thousand small
 * ones do not widen the margin of the one that matters. */
#include "analysis/diff/comparison.h"

#include "analysis/diff/noise.h"
#include "input/id_map.h"
#include "support/memory.h"

#include "repeated_sampled.sql.h"
#include "repeated_traced.sql.h"

static const double total_risk = 0.025, pairs_risk = 0.025;

/* One side's measure in each repetition: a row for each procedure, then one for the total of the
 * pairs, and one of zeros. */
typedef struct {
    const run_profile *profile;
    size_t runs;
    double *values;
    bool is_sampled;
} repeated_side;

static double *row_of(const repeated_side *side, size_t index)
{
    return &side->values[index * side->runs];
}

static double *total_row(const repeated_side *side)
{
    return row_of(side, side->profile->procedures.count);
}

static void load_side(const loaded_run *run, int measure, repeated_side *side)
{
    const run_profile *profile = &run->profile;
    bool is_sampled = measure_is_sampled(measure);
    run_query query =
        query_start(&run->input, is_sampled ? repeated_sampled_sql : repeated_traced_sql);
    id_map columns = {0}; /* by repetition, from 1 */
    size_t used = 0, runs = (size_t)run->health.repetitions;

    *side = (repeated_side){profile, runs,
                            memory_alloc(profile->procedures.count + 2, runs * sizeof(double)),
                            is_sampled};
    while (query_next(&query)) {
        const profile_procedure *p =
            is_sampled ? profile_read_code(profile, &query) : profile_read_key(profile, &query);
        size_t *column = id_map_at(&columns, (uint64_t)query_integer(&query));

        *column = *column ? *column : ++used;
        /* The columns are in the order of the measures. */
        query.column += is_sampled ? measure == MEASURE_BENEATH : measure;
        if (p && *column <= runs)
            row_of(side, profile_index(profile, p))[*column - 1] += query_number(&query);
    }
    id_map_free(&columns);
}

/* Samples fall on a share of the running time at random, which gives it a binomial variance. */
static noise_series series_of(const repeated_side *side, const double *values, double mean)
{
    double share = profile_share_of(side->profile, TIME_RUNNING, mean * (double)side->runs);
    double variance = mean * side->profile->sample_seconds * (1 - share);

    return (noise_series){values, side->runs, side->is_sampled ? fmax(variance, 0) : 0};
}

/* Also adds the procedure to the side's total. */
static noise_series take_series(const repeated_side *side, const profile_procedure *p, double mean)
{
    const double *values =
        row_of(side, p ? profile_index(side->profile, p) : side->profile->procedures.count + 1);

    for (size_t i = 0; i < side->runs; i++)
        total_row(side)[i] += values[i];
    return series_of(side, values, mean);
}

static double risk_of(const run_comparison *comparison, const procedure_pair *pair)
{
    measured_change total = comparison->total.change;

    return pairs_risk * (pair->change.before + pair->change.after) / (total.before + total.after);
}

/* If nothing changed, both sides sampled the mean of the two times, each at its own rate. */
static double sampling_margin(const run_comparison *comparison, measured_change change, double risk)
{
    double sample_seconds =
        comparison->before->profile.sample_seconds + comparison->after->profile.sample_seconds;

    if (!measure_is_sampled(comparison->measure))
        return NAN;
    return noise_known_margin((change.before + change.after) / 2 * sample_seconds, risk) +
           fmax(comparison->before->profile.not_sampled_seconds,
                comparison->after->profile.not_sampled_seconds);
}

static void set_from_sampling(run_comparison *comparison)
{
    FOR_EACH (procedure_pair, pair, &comparison->pairs)
        pair->margin = sampling_margin(comparison, pair->change, risk_of(comparison, pair));
    comparison->total.margin = sampling_margin(comparison, comparison->total.change, total_risk);
    comparison->total.single_variance = comparison->elapsed.single_variance = NAN;
    comparison->elapsed.margin = NAN;
}

static void set_total(compared_total *total, noise_series before, noise_series after)
{
    total->margin = noise_margin(before, after, total_risk);
    total->single_variance = noise_single_variance(before, after);
}

static noise_series elapsed_series(const loaded_run *run)
{
    return (noise_series){run->extent.repetition_seconds.items,
                          run->extent.repetition_seconds.count, 0};
}

static void set_from_spread(run_comparison *comparison, const repeated_side *before,
                            const repeated_side *after)
{
    measured_change total = comparison->total.change;

    FOR_EACH (procedure_pair, pair, &comparison->pairs)
        pair->margin = noise_margin(take_series(before, pair->before, pair->change.before),
                                    take_series(after, pair->after, pair->change.after),
                                    risk_of(comparison, pair));
    set_total(&comparison->total, series_of(before, total_row(before), total.before),
              series_of(after, total_row(after), total.after));
    set_total(&comparison->elapsed, elapsed_series(comparison->before),
              elapsed_series(comparison->after));
}

unsigned comparison_repetitions_needed(const compared_total *total, double other_change)
{
    double change = change_growth(total->change);

    return noise_repetitions_needed(total->single_variance, change - other_change, total_risk);
}

void comparison_set_margins(run_comparison *comparison)
{
    /* The figures of the heap are counted, so like calls in single runs they have no margin. */
    if (!comparison_is_repeated(comparison) || measure_is_heap(comparison->measure)) {
        set_from_sampling(comparison);
        return;
    }

    repeated_side before = {0}, after = {0};

    load_side(comparison->before, comparison->measure, &before);
    load_side(comparison->after, comparison->measure, &after);
    set_from_spread(comparison, &before, &after);
    free(before.values);
    free(after.values);
}
