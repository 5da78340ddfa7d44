/* How long a subject's calls took: their spread, their course over time, and the slowest.
 *
 * It reads the calls twice, and its memory does not grow with their number. */
#ifndef ANALYSIS_SPREAD_H
#define ANALYSIS_SPREAD_H

#include "analysis/calls/spread_subject.h"

typedef ARRAY_OF(subject_call) subject_calls;

/* The calls of a range of durations, or of a range of starts. */
typedef struct {
    int64_t from_ns, to_ns;
    int64_t calls, longest_ns;
    double total_ns;
} spread_range;

typedef ARRAY_OF(spread_range) spread_ranges;

/* Starts as {0}. Cut calls count only in `cut_calls`, the starts and `slowest`. */
typedef struct {
    int64_t calls, cut_calls;
    int64_t first_start_ns, last_start_ns, shortest_ns, longest_ns;
    double total_ns;
    struct spread_bucket *buckets;
    spread_ranges by_duration, by_start;
    subject_calls slowest; /* slowest first, with their numbers */
} call_spread;

/* Keeps the `wanted` slowest calls, or all with 0. Fails if the subject has none. */
bool spread_load(const call_subject *subject, size_t wanted, call_spread *spread,
                 error_info *error);
void spread_free(call_spread *spread);

/* The duration that this fraction of the calls do not exceed, to within 1%. NaN without calls. */
double spread_percentile_ns(const call_spread *spread, double fraction);

/* Finds a call by its number. Of several threads' frames with one number, it takes the slowest. */
bool spread_find_call(const call_subject *subject, const call_spread *spread, uint64_t number,
                      subject_call *found, error_info *error);

#endif
