/* Joins the snapshots of one process, which can hold the same events.
 *
 * A call is counted by the first snapshot that is imported with it, and an open frame by the one
 * that saw it last. */
#include "ingest/store/records.h"

#include "sibling_thread.sql.h"
#include "superseded_frames.sql.h"

bool store_is_snapshot(trace_store *store)
{
    return store_integer(
        store, "SELECT mode = 'flight' OR window_timestamp IS NOT NULL FROM nxp_trace WHERE id = ?",
        SQL_VALUES(SQL_INT(store->trace_id)));
}

void store_join_thread(trace_store *store, int64_t thread_id)
{
    store_run(store, sibling_thread_sql, SQL_VALUES(SQL_INT(thread_id)));
}

void store_load_counted(trace_store *store, int64_t thread_id, counted_spans *spans)
{
    spans->count = 0;
    FOR_EACH_ROW (row, store,
                  "SELECT o.first_timestamp, o.last_timestamp, t.window_timestamp IS NOT NULL"
                  " FROM nxp_thread h JOIN nxp_thread o ON (o.id = h.same_as"
                  " OR o.same_as = h.same_as) AND o.trace_id < h.trace_id"
                  " JOIN nxp_trace t ON t.id = o.trace_id"
                  " WHERE h.id = ? AND o.first_timestamp IS NOT NULL ORDER BY 2",
                  SQL_VALUES(SQL_INT(thread_id)))
        *ARRAY_PUSH(spans) =
            (counted_span){(uint64_t)sqlite3_column_int64(row, 0),
                           (uint64_t)sqlite3_column_int64(row, 1), sqlite3_column_int(row, 2)};
}

void store_settle_open_frames(trace_store *store)
{
    store_flush(store);
    store_run(store, superseded_frames_sql, SQL_VALUES(SQL_INT(store->trace_id)));
}
