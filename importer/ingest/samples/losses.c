/* Says what a run's samples lack. Reports say the same themselves, from the views. */
#include "ingest/samples/samples.h"

#include "ingest/samples/join.h"

#include "sample_warnings.sql.h"

void samples_warn(trace_store *store, int64_t run_id)
{
    sqlite3_stmt *row = store_query(store, sample_warnings_sql, SQL_VALUES(SQL_INT(run_id)));

    for (bool more = row; more; more = store_next(store, row))
        warning_print("%s", column_text(row, 0));
}
