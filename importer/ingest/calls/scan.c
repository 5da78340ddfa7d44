/* Reads rows through one statement. */
#include "ingest/calls/scan.h"

struct call_scan {
    sqlite3 *database;
    sqlite3_stmt *rows;
    call_row row;
    int status;
};

call_scan *scan_open(sqlite3 *database)
{
    call_scan *scan = memory_alloc(1, sizeof *scan);

    scan->database = database;
    scan->status = sqlite3_prepare_v2(
        database,
        "SELECT * FROM nxp_call WHERE id BETWEEN ?2 AND ?3 AND trace_id = ?1"
        " AND (?6 IS NULL OR source_procedure_id = ?6) AND (start_timestamp <= ?5) IS NOT 0"
        " AND (start_timestamp + inclusive_ticks + excluded_ticks >= ?4) IS NOT 0",
        -1, &scan->rows, NULL);
    return scan;
}

void scan_start(call_scan *scan, const scan_range *range)
{
    const int64_t values[] = {range->trace_id, range->first_id, range->last_id, range->from,
                              range->to};

    sqlite3_reset(scan->rows);
    sqlite3_clear_bindings(scan->rows);
    for (int i = 0; i < 5; i++)
        sqlite3_bind_int64(scan->rows, i + 1, values[i]);
    if (range->procedure_count == 1)
        sqlite3_bind_int64(scan->rows, 6, range->procedures[0]);
}

const call_row *scan_next(call_scan *scan, int64_t *id)
{
    int status = scan->status == SQLITE_OK ? sqlite3_step(scan->rows) : scan->status;

    if (status != SQLITE_ROW) {
        scan->status = status == SQLITE_DONE ? SQLITE_OK : status;
        return NULL;
    }
    *id = sqlite3_column_int64(scan->rows, 0);
    call_row_read(&scan->row, scan->rows, 1);
    return &scan->row;
}

int scan_status_code(const call_scan *scan)
{
    return scan->status;
}

void scan_close(call_scan *scan)
{
    if (scan)
        sqlite3_finalize(scan->rows);
    free(scan);
}
