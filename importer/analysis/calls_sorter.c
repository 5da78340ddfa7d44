/* SQLite does the sorting, and spills to the temporary folder. */
#include "analysis/calls_source.h"

static bool open_sorter(call_sorter *sorter)
{
    return sqlite3_open("", &sorter->database) == SQLITE_OK &&
           sqlite3_exec(sorter->database,
                        "PRAGMA journal_mode = OFF; BEGIN;"
                        "CREATE TABLE calls (id, marks, end_ns, a, b, c, d, e, f, g, h, i, j, k,"
                        " depth, fiber, start, l)",
                        NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_prepare_v2(sorter->database,
                              "INSERT INTO calls VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", -1,
                              &sorter->insert, NULL) == SQLITE_OK &&
           sqlite3_prepare_v2(sorter->database, "SELECT * FROM calls ORDER BY fiber, start, rowid",
                              -1, &sorter->sorted, NULL) == SQLITE_OK;
}

bool sorter_add(call_sorter *sorter, const run_call *call, error_info *error)
{
    if (!sorter->database && !open_sorter(sorter))
        return database_fail(sorter->database, error);
    sqlite3_reset(sorter->insert);
    sqlite3_bind_int64(sorter->insert, 1, call->id);
    sqlite3_bind_int64(sorter->insert, 2, call->flags);
    sqlite3_bind_int64(sorter->insert, 3, call->end_ns);
    for (int i = 0; i < CALL_COLUMNS; i++)
        sqlite3_bind_int64(sorter->insert, 4 + i, ((const int64_t *)call->row)[i]);
    return sqlite3_step(sorter->insert) == SQLITE_DONE || database_fail(sorter->database, error);
}

bool sorter_next(call_sorter *sorter, run_call *call, call_row *row, bool *failed,
                 error_info *error)
{
    int status = sorter->sorted ? sqlite3_step(sorter->sorted) : SQLITE_DONE;

    if (status != SQLITE_ROW) {
        *failed = status != SQLITE_DONE && !database_fail(sorter->database, error);
        return false;
    }
    call->id = sqlite3_column_int64(sorter->sorted, 0);
    call->flags = (unsigned)sqlite3_column_int(sorter->sorted, 1);
    call->end_ns = sqlite3_column_int64(sorter->sorted, 2);
    call_row_read(row, sorter->sorted, 3);
    return true;
}

void sorter_free(call_sorter *sorter)
{
    sqlite3_finalize(sorter->insert);
    sqlite3_finalize(sorter->sorted);
    sqlite3_close(sorter->database);
    *sorter = (call_sorter){0};
}
