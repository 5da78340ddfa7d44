/* Fills nxp_slow_call and nxp_open_frame. */
#include "ingest/store/calls.h"

#define ADD_ROW(store, shape, row)                                                                 \
    store_add_row(store, shape, (const int64_t *)(row), sizeof *(row) / (sizeof(int64_t)))

void store_slow_call(trace_store *store, const slow_call_row *call)
{
    static const batch_shape shape = {"nxp_slow_call", .row = "(?,?,?,?,?,?,?,?,?,?)"};

    ADD_ROW(store, &shape, call);
}

void store_trim_slow_calls(trace_store *store, uint32_t procedure)
{
    store_run(store,
              "DELETE FROM nxp_slow_call WHERE trace_id = ?1 AND source_procedure_id = ?2"
              " AND call_number IN (SELECT call_number FROM nxp_slow_call"
              " WHERE trace_id = ?1 AND source_procedure_id = ?2"
              " ORDER BY inclusive_ticks DESC, call_number LIMIT -1 OFFSET ?3)",
              SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(procedure), SQL_INT(SLOW_CALLS_KEPT)));
}

void store_open_frame(trace_store *store, const open_frame_row *frame)
{
    /* The names are in the order of open_reason. */
    static const batch_shape shape = {
        "nxp_open_frame",
        .row = "(NULL,?,?,?,?,?,?,?,?,?,?,CASE ? WHEN 0 THEN 'trace_end' WHEN 1 THEN 'stack_end'"
               " WHEN 2 THEN 'lost_events' WHEN 3 THEN 'discontinuity' ELSE 'damage' END,?,?,?)"};

    ADD_ROW(store, &shape, frame);
}
