/* The parts of a window's totals for one trace. */
#ifndef ANALYSIS_WINDOW_TOTALS_H
#define ANALYSIS_WINDOW_TOTALS_H

#include "analysis/calls_source.h"

/* An open call, or one that crosses an end of the window: its row does not say how much of its time
 * lies within. */
typedef struct {
    call_row row;
    uint64_t from, to; /* its span, cut to the window, as timestamps */
    uint64_t ticks;    /* of that span, in which it or a callee ran; only if the trace is packed */
    uint64_t child_ticks; /* what its callees take of that, or in rows of the span */
    uint64_t child_calls;
} edge_call;

/* Starts as {0}, with the first four set. */
typedef struct {
    const run_input *input; /* with all threads, and no window */
    const source_trace *trace;
    int64_t from_ns, to_ns;
    uint64_t from, to;              /* the same as timestamps */
    ARRAY_OF(edge_call) open_calls; /* in order of fiber, stack and start */
    pointer_map cut_calls;          /* by id; only if the trace is packed */
    bool stalls_unplaced;           /* an edge_call of rows may hold stalls */
} trace_window;

/* The span of a call that has a start, cut to the window. Returns whether that cut anything off. */
static inline bool window_cut(const trace_window *window, const run_call *call, uint64_t *from,
                              uint64_t *to)
{
    const call_row *row = call->row;
    uint64_t start = (uint64_t)row->start_time;
    uint64_t end =
        row->excluded_ticks == STORE_NULL
            ? (uint64_t)calls_timestamp_at(call->trace, (double)call->end_ns / 1e9)
            : start + (uint64_t)row->excluded_ticks +
                  (row->inclusive_ticks == STORE_NULL ? 0 : (uint64_t)row->inclusive_ticks);

    *from = start > window->from ? start : window->from;
    *to = end < window->to ? end : window->to;
    *to = *to > *from ? *to : *from;
    return start < window->from || end > window->to;
}

/* window_edges.c. Finds the edge calls, and measures them where the trace is packed. */
bool window_find_edges(trace_window *window, error_info *error);
void window_free_edges(trace_window *window);
/* The open call at this place that was under way for all of that span, or NULL. */
edge_call *window_open_call(const trace_window *window, int64_t fiber, int64_t stack_id,
                            uint64_t from, uint64_t to);

/* window_totals.c. Adds the trace to the tables of totals, and its open calls to the temporary
 * table window_open_frame. */
bool window_add_totals(trace_window *window, error_info *error);

#endif
