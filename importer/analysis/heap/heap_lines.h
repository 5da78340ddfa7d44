/* Allocations by the procedure and line that they are charged to, as `nxprof heap` lists them. */
#ifndef ANALYSIS_HEAP_LINES_H
#define ANALYSIS_HEAP_LINES_H

#include "analysis/profile/profile.h"

typedef struct {
    const heap_place *place;
    heap_amounts amounts;
    const profile_procedure *called; /* what most of the ranking figure went through, or NULL */
    double key;
} heap_line;

/* Starts as {0}, borrows the profile, and is freed with ARRAY_FREE. */
typedef ARRAY_OF(heap_line) heap_lines;

/* Lists the lines, with the most of `figure` first. With `by_procedure`, a
 * procedure's lines are one, whose place is that of the heaviest. */
void heap_list_lines(const run_profile *profile, memory_kind kind, heap_figure figure,
                     bool by_procedure, heap_lines *lines);

#endif
