/* Refills the totals of samples for a window of time, in temporary tables that hide the file's. */
#include "ingest/samples/samples.h"

#include "ingest/samples/join.h"

#include "window_codes.sql.h"
#include "window_samples.sql.h"

const char *const samples_window_tables[] = {
    "nxp_sample",
    "nxp_sample_frame_total",
    "nxp_sample_code",
    "nxp_sample_code_total",
    "nxp_sample_stack_total",
    "nxp_sample_edge",
    NULL,
};

bool samples_window(sqlite3 *database, int64_t run_id, double from_seconds, double to_seconds,
                    error_info *error)
{
    trace_store *store = &(trace_store){database, .error = error};
    sample_join join = {store, run_id, .first_root = NULL};

    if (store_integer(store, "SELECT 1 FROM nxp_sample_stack WHERE run_id = ?",
                      SQL_VALUES(SQL_INT(run_id)))) {
        store_run(store, window_samples_sql,
                  SQL_VALUES(SQL_INT(run_id), SQL_REAL(from_seconds), SQL_REAL(to_seconds)));
        store_run(store, window_codes_sql, SQL_VALUES(SQL_INT(run_id)));
        join_add_frame_totals(store, 0);
        join_load(&join);
        join_totals(&join);
        store_run(store,
                  "DELETE FROM nxp_sample_code WHERE ifnull(calls, 0) = 0 AND id NOT IN"
                  " (SELECT code_id FROM nxp_sample_code_total UNION SELECT s.code_id"
                  " FROM nxp_sample_frame_total x"
                  " CROSS JOIN nxp_sample_frame f ON f.id = x.frame_id"
                  " CROSS JOIN nxp_sample_stack s ON s.id = f.stack_id UNION SELECT a.code_id"
                  " FROM nxp_sample_file g CROSS JOIN nxp_sample_address a ON a.file_id = g.id"
                  " WHERE g.trace_id AND a.code_id)",
                  NULL, 0);
    }
    join_free(&join);
    return store_close(store);
}
