/* Pairs the procedures of two runs by stable id, and says how one measure changed.
 *
 * Where a run holds repetitions, its figures here are those of the mean repetition. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/profile/lookup.h"
#include "analysis/run.h"

#define MEASURE_NAMES "self|inclusive|calls|running|wall|" HEAP_FIGURE_NAMES
enum {
    MEASURE_SELF,
    MEASURE_INCLUSIVE,
    MEASURE_CALLS,
    MEASURE_RUNNING,
    MEASURE_WALL, /* elapsed time, which only a whole run has */
    MEASURE_HEAP, /* plus a heap_figure */
    /* Inclusive time from samples: running and waiting. */
    MEASURE_BENEATH = MEASURE_HEAP + (unsigned)HEAP_FIGURES,
};

typedef struct {
    double before, after;
} measured_change;

typedef struct {
    const profile_procedure *before, *after; /* one is NULL if it is new, or has vanished */
    measured_change change;
    double margin; /* how large a change chance explains; NaN if that is not known */
} procedure_pair;

/* One figure of the two runs. */
typedef struct {
    int measure;
    measured_change change;
    double margin;          /* how large a change chance explains; NaN if that is not known */
    double single_variance; /* of the difference of two single runs; NaN without repetitions */
} compared_total;

/* Starts as {.before, .after, .measure}, borrows the runs, and is freed with ARRAY_FREE on `pairs`.
 *
 * In 19 comparisons out of 20, chance exceeds none of the margins. They come from the spread of the
 * repetitions. Without any, they cover only the error of sampling. */
typedef struct {
    const loaded_run *before, *after;
    int measure;                    /* of the pairs; never MEASURE_WALL */
    ARRAY_OF(procedure_pair) pairs; /* the largest change first, up or down; noise last */
    compared_total total;           /* the sum over the pairs */
    compared_total elapsed;
} run_comparison;

/* Keeps the pairs in which either side passes the filter. */
void comparison_make(run_comparison *comparison, const procedure_filter *filter);
/* The part of that which sets the margins. */
void comparison_set_margins(run_comparison *comparison);

/* The repetitions that each side needs to tell the total's change from one of `other_change`. 0 if
 * no number will do. */
unsigned comparison_repetitions_needed(const compared_total *total, double other_change);

/* Self time includes that of open frames, so that a call of exit() hides nothing. */
measured_change pair_measure(const run_comparison *comparison, const procedure_pair *pair,
                             int measure);

static inline double change_growth(measured_change change)
{
    return change.after - change.before;
}

/* The growth as a fraction of `before`: infinite from nothing, and 0 from nothing to nothing. */
double change_fraction(measured_change change);

static inline bool measure_is_sampled(int measure)
{
    return measure == MEASURE_RUNNING || measure == MEASURE_BENEATH;
}

static inline bool measure_is_heap(int measure)
{
    return measure >= MEASURE_HEAP && measure < MEASURE_BENEATH;
}

/* What a run must have, for any measure but calls and elapsed time. */
static inline time_kind measure_time(int measure)
{
    if (measure_is_heap(measure))
        return TIME_OF_HEAP(measure - MEASURE_HEAP);
    return measure_is_sampled(measure) ? TIME_RUNNING : TIME_TRACED;
}

/* A sum over each run's repetitions, as a change of the mean repetition. */
static inline measured_change comparison_means(const run_comparison *comparison, double before,
                                               double after)
{
    return (measured_change){before / (double)comparison->before->health.repetitions,
                             after / (double)comparison->after->health.repetitions};
}

static inline bool change_is_noise(measured_change change, double margin)
{
    return margin > 0 && fabs(change_growth(change)) <= margin;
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
