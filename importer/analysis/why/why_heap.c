/* Counts what the compared calls allocated, from their threads' rows of nxp_heap_log. */
#include "analysis/why/why_parts.h"

#include "nxp_events.h"

#include "why_heap.sql.h"

static void add_entries(call_explanation *why, size_t index, run_query *query)
{
    const subject_call *call = why_call_at(why, index);
    double origin_ns = query_number(query), tick_ns = query_number(query);
    const uint8_t *in = sqlite3_column_blob(query->statement, query->column);
    const uint8_t *end = in ? in + sqlite3_column_bytes(query->statement, query->column) : NULL;
    uint64_t ticks = 0, step = 0, size = 0;

    while (in && (in = nxp_get_varint(in, end, &step)) && (in = nxp_get_varint(in, end, &size))) {
        int64_t ns = llround(origin_ns + (double)(ticks += step) * tick_ns);

        /* A call's edges and an allocation can round to different sides of one nanosecond. */
        if (ns + 1 < call->start_ns || ns > call->end_ns)
            continue;
        why_add(why, index, why->allocations, 1);
        why_add(why, index, why->allocated_bytes, (double)size);
    }
}

void why_load_heap(call_explanation *why)
{
    const loaded_run *run = why->subject.run;

    for (size_t i = 0; run->profile.heap.is_recorded && i <= why->usual.count; i++) {
        const subject_call *call = why_call_at(why, i);
        run_query query = query_start(&run->input, why_heap_sql);

        query_bind_integer(&query, ":id", call->thread_id);
        query_bind_integer(&query, ":from", call->start_ns);
        query_bind_integer(&query, ":to", call->end_ns);
        while (query_next(&query))
            add_entries(why, i, &query);
    }
}
