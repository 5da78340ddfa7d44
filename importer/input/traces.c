/* Loads each trace's clock and the range of its calls. */
#include "input/traces.h"

#include "traces.sql.h"

void traces_load(const run_input *input, int64_t trace_id, run_traces *traces)
{
    run_query query = query_start(input, traces_sql);

    query_bind_integer(&query, ":trace", trace_id);
    while (query_next(&query)) {
        run_trace *trace = ARRAY_PUSH(traces);

        trace->id = query_integer(&query);
        trace->process_id = query_integer(&query);
        trace->first_timestamp = query_integer(&query);
        trace->offset_seconds = query_number(&query);
        trace->ticks_per_second = query_number(&query);
        trace->scale = tick_scale_of(trace->ticks_per_second);
        trace->offset_ns = seconds_to_ns(trace->offset_seconds);
        trace->packed = query_integer(&query);
        trace->format2 = query_integer(&query);
        trace->first_call_id = query_integer(&query);
        trace->last_call_id = query_integer(&query);
        trace->unmarked_from = query_integer(&query);
        trace->process_name = kept_copy(query_text(&query));
    }
}

int64_t trace_timestamp_at(const run_trace *trace, double seconds)
{
    double ticks = (seconds - trace->offset_seconds) * trace->ticks_per_second;
    int64_t timestamp;

    if (ticks > -0x1p62 && ticks < 0x1p62 &&
        !__builtin_add_overflow(trace->first_timestamp, (int64_t)(ticks + (ticks < 0 ? -0.5 : 0.5)),
                                &timestamp))
        return timestamp;
    return ticks < 0 ? INT64_MIN : INT64_MAX;
}
