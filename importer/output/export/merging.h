/* Makes a timeline that a viewer can hold: the long calls stay, and each row of short ones becomes
 * one slice. Memory is bounded by the number of slices. */
#ifndef EXPORT_MERGING_H
#define EXPORT_MERGING_H

#include "output/export/nesting.h"

/* A timeline of up to so many calls is written whole. */
enum { MOST_WHOLE_CALLS = 1000000 };

/* Starts as {0}. */
typedef struct {
    int64_t shortest_ns; /* of the calls that are never merged; 0 if the timeline is small */
    int64_t merged_calls, merged_slices;
    ARRAY_OF(nested_call) slices; /* in the order of call_filter.by_start */
    call_cursor *cursor;          /* which owns their traces */
} merged_timeline;

/* Gives no slices if the filter's calls are few enough as they are. */
void merging_load(const loaded_run *run, call_filter filter, merged_timeline *merged);
void merging_free(merged_timeline *merged);

#endif
