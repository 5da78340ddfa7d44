/* Where in each procedure the samples stood and the allocations were made: its instructions, with
 * their source lines.
 *
 * Figures cover the input's chosen threads and its window. */
#ifndef ANALYSIS_HEAT_H
#define ANALYSIS_HEAT_H

#include "analysis/profile/profile.h"
#include "image/symbolizer.h"

/* A sample counts once in each procedure on its stack, at the innermost call of it. */
typedef struct {
    int64_t samples;        /* running at just this place */
    double running_seconds; /* likewise */
    double callee_seconds;  /* running in what is called from here */
    double waiting_seconds; /* here, or in what is called from here */
    heap_amounts heap;      /* likewise */
} heat_time;

typedef struct {
    const profile_procedure *procedure;
    uint64_t build_id;  /* of its image */
    source_place place; /* for a call, the RVA is that of its last byte */
    heat_time time;
} heat_point;

/* Starts as {0}, and borrows the profile. In order of procedure, build and RVA. */
typedef ARRAY_OF(heat_point) run_heat;

/* One procedure's part of a run_heat. */
typedef struct {
    heat_point *items;
    size_t count;
} heat_span;

void heat_load(const run_input *input, const run_profile *profile, run_heat *heat);
void heat_free(run_heat *heat);

heat_span heat_of(const run_heat *heat, const profile_procedure *procedure);
/* The first point that has a line, or NULL. */
const heat_point *heat_first_placed(heat_span heat);

static inline void heat_add(heat_time *sum, const heat_time *more)
{
    sum->samples += more->samples;
    sum->running_seconds += more->running_seconds;
    sum->callee_seconds += more->callee_seconds;
    sum->waiting_seconds += more->waiting_seconds;
    heap_add(&sum->heap, &more->heap);
}

static inline bool heat_is_cold(const heat_time *time)
{
    return !time->samples && time->callee_seconds <= 0 && time->waiting_seconds <= 0 &&
           time->heap.of[HEAP_ALLOCATIONS] <= 0;
}

#endif
