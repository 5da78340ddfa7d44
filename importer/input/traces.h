/* A run's traces, and where their times lie on its axis. */
#ifndef INPUT_TRACES_H
#define INPUT_TRACES_H

#include "input/query.h"
#include "input/ticks.h"

typedef struct {
    int64_t id, process_id;
    const char *process_name; /* its executable, or "" */
    int64_t first_timestamp;  /* which lies at offset_seconds on the run's axis */
    double offset_seconds, ticks_per_second;
    tick_scale scale; /* those two again, for trace_axis_ns */
    int64_t offset_ns;
    int64_t unmarked_from; /* the timestamp from which calls may be indirect without a mark */
    int64_t first_call_id, last_call_id;
    bool packed, format2;
} run_trace;

/* Where a timestamp, and some ticks more, lie on the run's axis. */
static inline int64_t trace_axis_ns(const run_trace *trace, int64_t timestamp, uint64_t ticks)
{
    uint64_t first = (uint64_t)trace->first_timestamp, time = 0;

    if (__builtin_add_overflow((uint64_t)timestamp, ticks, &time))
        return LATEST_NS;

    /* Only a clock that stepped back puts a time before the trace's first. */
    int64_t ns = trace->offset_ns + (time >= first ? ticks_to_ns(trace->scale, time - first)
                                                   : -ticks_to_ns(trace->scale, first - time));

    return ns < 0 ? 0 : ns > LATEST_NS ? LATEST_NS : ns;
}

typedef ARRAY_OF(run_trace) run_traces;

/* `trace_id` is 0 for all. */
void traces_load(const run_input *input, int64_t trace_id, run_traces *traces);

/* The trace's timestamp that is nearest to a time on the run's axis. */
int64_t trace_timestamp_at(const run_trace *trace, double seconds);

#endif
