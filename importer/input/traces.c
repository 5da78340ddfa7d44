#include "input/traces.h"

#include "support/memory.h"

#include "calls_traces.sql.h"

bool calls_list_traces(const run_input *input, int64_t trace_id, source_traces *traces,
                       error_info *error)
{
    run_query query = query_start(input, calls_traces_sql);

    query_bind_integer(&query, ":trace", trace_id);
    while (query_next(&query)) {
        source_trace *trace = ARRAY_PUSH(traces);

        trace->facts.id = query_integer(&query);
        trace->facts.process_id = query_integer(&query);
        trace->facts.first_timestamp = query_integer(&query);
        trace->facts.offset_seconds = query_number(&query);
        trace->facts.ticks_per_second = query_number(&query);
        trace->facts.scale = tick_scale_of(trace->facts.ticks_per_second);
        trace->facts.offset_ns = seconds_to_ns(trace->facts.offset_seconds);
        trace->facts.packed = query_integer(&query);
        trace->facts.format2 = query_integer(&query);
        trace->first_call_id = query_integer(&query);
        trace->last_call_id = query_integer(&query);
        trace->facts.unmarked_from = query_integer(&query);
        trace->facts.process_name = text_copy(query_text(&query));
    }
    return query_finish(&query, error);
}

void calls_free_traces(source_traces *traces)
{
    for (size_t i = 0; i < traces->count; i++)
        free((void *)traces->items[i].facts.process_name);
    ARRAY_FREE(traces);
}

int64_t calls_timestamp_at(const call_trace *trace, double seconds)
{
    double ticks = (seconds - trace->offset_seconds) * trace->ticks_per_second;
    int64_t timestamp;

    if (ticks > -0x1p62 && ticks < 0x1p62 &&
        !__builtin_add_overflow(trace->first_timestamp, (int64_t)(ticks + (ticks < 0 ? -0.5 : 0.5)),
                                &timestamp))
        return timestamp;
    return ticks < 0 ? INT64_MIN : INT64_MAX;
}
