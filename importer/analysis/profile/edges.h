/* Who called whom: v_nxp_call_edges and v_nxp_sampled_edges, summed over a run's threads.
 *
 * Hooks see past a library function to the nearest instrumented caller, and samples do not. So an
 * edge can have calls, or samples, or both. Samples do not see zones either: they give a zone's
 * callees to its function. A pair's indirect calls (see untimed.h) are an edge of their own. */
#ifndef ANALYSIS_EDGES_H
#define ANALYSIS_EDGES_H

#include "analysis/profile/profile.h"

typedef struct {
    const profile_procedure *caller, *callee;
    bool is_indirect;
    int64_t calls, untimed_calls, open_frames;
    int64_t zone_calls; /* more, from inside the caller's zones, whose own edges have them too */
    double inclusive_seconds;
    int64_t samples;
    double running_seconds, waiting_seconds;
    heap_amounts heap; /* only from edges_load_heap */
} call_edge;

/* Starts as {0}, borrows the profile, and is freed with ARRAY_FREE. */
typedef ARRAY_OF(call_edge) edge_list;

/* In the profile's order of callers, then of callees. */
void edges_load(const run_input *input, const run_profile *profile, edge_list *edges);

/* The same for the stacks of allocations. These edges have no calls and no times. */
void edges_load_heap(const run_profile *profile, edge_list *edges);

/* The calls that go with a kind of time. */
static inline int64_t edge_calls(const call_edge *edge, time_kind time)
{
    return edge->calls + (time == TIME_TRACED ? 0 : edge->zone_calls);
}

/* An edge with no timed call has no time, which is not the same as 0. */
static inline double edge_seconds(const call_edge *edge)
{
    bool is_timed = edge->calls > edge->untimed_calls || edge->inclusive_seconds > 0;

    return is_timed ? edge->inclusive_seconds : NAN;
}

/* The same for any kind of time. */
static inline double edge_time(const call_edge *edge, time_kind time)
{
    double seconds = time_is_heap(time)     ? edge->heap.of[heap_figure_of(time)]
                     : time == TIME_RUNNING ? edge->running_seconds
                                            : edge->waiting_seconds;

    return time == TIME_TRACED ? edge_seconds(edge) : seconds > 0 ? seconds : NAN;
}

#endif
