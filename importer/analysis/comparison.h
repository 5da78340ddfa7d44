/* Pairs the procedures of two runs by stable id, and says how one measure changed.
 *
 * Where a run holds repetitions, its figures here are those of the mean repetition. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/lookup.h"
#include "analysis/run.h"

#define MEASURE_NAMES "self|inclusive|calls|running"
enum { MEASURE_SELF, MEASURE_INCLUSIVE, MEASURE_CALLS, MEASURE_RUNNING };

typedef struct {
    double before, after;
} measured_change;

typedef struct {
    const profile_procedure *before, *after; /* one is NULL if it is new, or has vanished */
    measured_change change;
    double margin; /* how large a change chance explains; NaN if that is not known */
} procedure_pair;

/* Starts as {.before, .after, .measure}, borrows the runs, and is freed with ARRAY_FREE on `pairs`.
 *
 * In 19 comparisons out of 20, chance exceeds none of the margins. They come from the spread of the
 * repetitions. Without any, they cover only the error of sampling. */
typedef struct {
    const loaded_run *before, *after;
    int measure;
    ARRAY_OF(procedure_pair) pairs; /* the largest change first, up or down; noise last */
    measured_change total;          /* the sum over the pairs */
    double total_margin;
} run_comparison;

/* Keeps the pairs in which either side passes the filter. */
bool comparison_make(run_comparison *comparison, const procedure_filter *filter, error_info *error);
/* The part of that which sets the margins. */
bool comparison_set_margins(run_comparison *comparison, error_info *error);

/* Self time includes that of open frames, so that a call of exit() hides nothing. */
measured_change pair_measure(const run_comparison *comparison, const procedure_pair *pair,
                             int measure);

/* The growth as a fraction of `before`: infinite from nothing, and 0 from nothing to nothing. */
double change_fraction(measured_change change);

static inline bool change_is_noise(measured_change change, double margin)
{
    return margin > 0 && fabs(change.after - change.before) <= margin;
}

static inline bool comparison_is_repeated(const run_comparison *comparison)
{
    return comparison->before->health.repetitions > 1 || comparison->after->health.repetitions > 1;
}

static inline const profile_procedure *pair_procedure(const procedure_pair *pair)
{
    return pair->after ? pair->after : pair->before;
}

#endif
