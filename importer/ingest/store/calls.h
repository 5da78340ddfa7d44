/* The rows that stand for single calls. ingest/calls stores the completed ones. */
#ifndef STORE_CALLS_H
#define STORE_CALLS_H

#include "ingest/store/store.h"

enum { CALL_UNWIND = 1, CALL_UNMATCHED = 2, CALL_INHERITED = 4, CALL_INDIRECT = 8 };
enum { SLOW_CALLS_KEPT = 10 }; /* for each procedure */

/* The columns of nxp_call, in its order. STORE_NULL marks what is not known. */
typedef struct {
    int64_t trace_id, source_thread_id, block_sequence, call_index, flags, procedure, caller;
    int64_t inclusive_ticks, self_ticks;
    int64_t thread_id, stack_id, depth, fiber, start_time, excluded_ticks;
} call_row;

enum { CALL_COLUMNS = sizeof(call_row) / sizeof(int64_t) };

/* From a statement that has those columns, starting at `first`. */
static inline void call_row_read(call_row *row, sqlite3_stmt *statement, int first)
{
    for (int i = 0; i < CALL_COLUMNS; i++)
        ((int64_t *)row)[i] = sqlite3_column_type(statement, first + i) == SQLITE_NULL
                                  ? STORE_NULL
                                  : sqlite3_column_int64(statement, first + i);
}

/* The columns of nxp_slow_call, in its order. */
typedef struct {
    int64_t trace_id, procedure, call_number, thread_id, flags, inclusive_ticks, self_ticks;
    int64_t stack_id, start_time, excluded_ticks;
} slow_call_row;

typedef enum {
    OPEN_TRACE_END, /* taken back when the import continues */
    OPEN_STACK_END,
    OPEN_LOST_EVENTS,
    OPEN_DISCONTINUITY,
    OPEN_DAMAGE,
} open_reason;

/* The columns of nxp_open_frame, in its order. */
typedef struct {
    int64_t trace_id, thread_id, source_thread_id, fiber, depth, procedure, caller, stack_id;
    int64_t start_time, self_ticks, reason, inherited, child_calls, last_time;
} open_frame_row;

void store_slow_call(trace_store *store, const slow_call_row *call);
/* Keeps only the procedure's slowest. Flush first. */
void store_trim_slow_calls(trace_store *store, uint32_t procedure);

void store_open_frame(trace_store *store, const open_frame_row *frame);

#endif
