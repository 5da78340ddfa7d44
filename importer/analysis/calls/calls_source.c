/* Loads what the cursor must know of a trace before it reads the calls. */
#include "analysis/calls/calls_source.h"

#include "calls_procedures.sql.h"
#include "calls_threads.sql.h"

/* Format 3 counts its procedures from 1, so an array finds them. Format 2 may use any number. */
enum { SMALL_NUMBERS = 1 << 20 };

static void load_threads(const run_input *input, const call_filter *filter, int64_t trace_id,
                         source_names *names)
{
    run_query query = query_start(input, calls_threads_sql);

    query_bind_integer(&query, ":trace", trace_id);
    query_bind_integer(&query, ":thread_id", filter->thread_id);
    while (query_next(&query)) {
        source_thread *thread = memory_alloc(1, sizeof *thread);
        int64_t row = query_integer(&query);

        thread->id = query_integer(&query);
        thread->own_fiber = query_integer(&query);
        map_set(&names->threads, (uint64_t)row, thread);
        *ARRAY_PUSH(&names->thread_rows) = row;
    }
}

static void load_procedures(const run_input *input, const run_profile *profile,
                            const call_filter *filter, int64_t trace_id, source_names *names)
{
    run_query query = query_start(input, calls_procedures_sql);

    query_bind_integer(&query, ":trace", trace_id);
    while (query_next(&query)) {
        uint32_t number = (uint32_t)query_integer(&query);
        profile_procedure *procedure = profile_read_key(profile, &query);

        if (number >= SMALL_NUMBERS) {
            map_set(&names->by_large_number, number, procedure);
        } else {
            if (number >= names->by_number.count)
                ARRAY_RESIZE(&names->by_number, number + 1);
            names->by_number.items[number] = procedure;
        }
        if (procedure && procedure == filter->procedure)
            *ARRAY_PUSH(&names->wanted_numbers) = number;
    }
}

void calls_load_names(const run_input *input, const run_profile *profile, const call_filter *filter,
                      int64_t trace_id, source_names *names)
{
    load_threads(input, filter, trace_id, names);
    if (profile)
        load_procedures(input, profile, filter, trace_id, names);
}

void calls_free_names(source_names *names)
{
    map_free(&names->threads, free);
    map_free(&names->by_large_number, NULL);
    ARRAY_FREE(&names->by_number);
    ARRAY_FREE(&names->thread_rows);
    ARRAY_FREE(&names->wanted_numbers);
}
