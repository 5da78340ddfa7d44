#include "ingest/samples/thread_names.h"

#include "ingest/samples/join.h"

#include "paired_threads.sql.h"

void join_thread_names(trace_store *store, int64_t run_id)
{
    sqlite3_stmt *row = store_query(store, paired_threads_sql, SQL_VALUES(SQL_INT(run_id)));

    for (bool more = row; more; more = store_next(store, row)) {
        sql_value name = SQL_TEXT(column_text(row, 2));

        store_run(store, "UPDATE nxp_thread SET name = ? WHERE id = ? AND name = ''",
                  SQL_VALUES(name, SQL_INT(sqlite3_column_int64(row, 0))));
        store_run(store, "UPDATE nxp_sample_thread SET name = ? WHERE id = ?",
                  SQL_VALUES(name, SQL_INT(sqlite3_column_int64(row, 1))));
    }
}
