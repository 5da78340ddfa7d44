/* One trace as the cursor reads it: its threads and procedures, and its rows in either order. */
#ifndef ANALYSIS_CALLS_SOURCE_H
#define ANALYSIS_CALLS_SOURCE_H

#include "analysis/calls/calls.h"
#include "ingest/calls/scan.h"
#include "support/map.h"

typedef struct {
    int64_t id, own_fiber;
} source_thread;

/* Starts as {0}. */
typedef struct {
    pointer_map threads;                           /* the chosen source_threads, by row */
    ARRAY_OF(const profile_procedure *) by_number; /* the procedures with small numbers */
    pointer_map by_large_number;
    ARRAY_OF(int64_t) thread_rows;
    ARRAY_OF(uint32_t) wanted_numbers; /* of the filter's procedure */
} source_names;

void calls_load_names(const run_input *input, const run_profile *profile, const call_filter *filter,
                      int64_t trace_id, source_names *names);
void calls_free_names(source_names *names);

static inline const profile_procedure *calls_find_procedure(const source_names *names,
                                                            uint64_t number)
{
    return number < names->by_number.count ? names->by_number.items[number]
                                           : map_get(&names->by_large_number, number);
}

typedef struct {
    int64_t id, end_ns;
    unsigned flags;
    call_row row;
} unsorted_call;

typedef struct {
    int64_t fiber, start_time;
    size_t index;
} sort_key;

/* Sorts calls by fiber and start: in memory, or if they are many, in a private database. Starts as
 * {0}. */
typedef struct {
    ARRAY_OF(unsorted_call) held;
    ARRAY_OF(sort_key) order;
    size_t given;
    sqlite3 *database;
    sqlite3_stmt *insert, *sorted;
} call_sorter;

/* False after a failure, which is kept as a query's is. */
bool sorter_add(call_sorter *sorter, const run_call *call);
/* Fills in the call's id, flags and end, and the row. False at the end. */
bool sorter_next(call_sorter *sorter, run_call *call, call_row *row);
void sorter_free(call_sorter *sorter);

#endif
