/* Makes a run's tables of names anew, in one transaction, if its files or images gave more. */
#include "ingest/samples/join.h"

#include "ingest/manifest/manifest.h"
#include "ingest/samples/samples.h"

#include "paired_threads.sql.h"
#include "place_sample_files.sql.h"

#define RUN_CODES "(SELECT id FROM nxp_sample_code WHERE run_id = ?1)"
#define RUN_FILES "(SELECT id FROM nxp_sample_file WHERE run_id = ?1)"
#define RUN_STACKS "(SELECT id FROM nxp_sample_stack WHERE run_id = ?1)"

static void forget_names(trace_store *store, int64_t run_id)
{
    static const char *const statements[] = {
        "DELETE FROM nxp_sample_edge WHERE caller_code_id IN " RUN_CODES,
        "DELETE FROM nxp_sample_code_total WHERE code_id IN " RUN_CODES,
        "DELETE FROM nxp_sample_stack_total WHERE stack_id IN " RUN_STACKS,
        "UPDATE nxp_sample_address SET code_id = NULL WHERE code_id > 0 AND file_id IN " RUN_FILES,
        "DELETE FROM nxp_sample_stack WHERE run_id = ?1",
        "DELETE FROM nxp_sample_code WHERE run_id = ?1",
    };

    for (size_t i = 0; i < COUNT_OF(statements); i++)
        store_run(store, statements[i], SQL_VALUES(SQL_INT(run_id)));
}

static void place_files(trace_store *store, int64_t run_id, int64_t imported_bytes)
{
    FOR_EACH_ROW (row, store, place_sample_files_sql, SQL_VALUES(SQL_INT(run_id)))
        store_run(store,
                  "UPDATE nxp_sample_file SET offset_seconds = ifnull(?, 0), named_bytes = ?"
                  " WHERE id = ?",
                  SQL_VALUES(SQL_REAL(sqlite3_column_double(row, 1)), SQL_INT(imported_bytes),
                             SQL_INT(sqlite3_column_int64(row, 0))));
}

/* Gives a thread one name, whether the trace or the samples recorded it. */
static void name_threads(trace_store *store, int64_t run_id)
{
    FOR_EACH_ROW (row, store, paired_threads_sql, SQL_VALUES(SQL_INT(run_id))) {
        sql_value name = SQL_TEXT(column_text(row, 2));

        store_run(store, "UPDATE nxp_thread SET name = ? WHERE id = ? AND name = ''",
                  SQL_VALUES(name, SQL_INT(sqlite3_column_int64(row, 0))));
        store_run(store, "UPDATE nxp_sample_thread SET name = ? WHERE id = ?",
                  SQL_VALUES(name, SQL_INT(sqlite3_column_int64(row, 1))));
    }
}

void join_free(sample_join *join)
{
    map_free(&join->frame_stack, NULL);
    map_free(&join->stacks, free);
    map_free(&join->addresses, free);
    map_free(&join->codes, free);
}

static void make_names(trace_store *store, int64_t run_id)
{
    sample_join join = {store, run_id, .first_root = NULL};

    forget_names(store, run_id);
    if (!store_integer(
            store,
            "SELECT 1 FROM nxp_sample_file WHERE run_id = ? AND (requested_hz > 0 OR trace_id)",
            SQL_VALUES(SQL_INT(run_id))))
        return;
    join_codes(&join);
    join_stacks(&join);
    join_totals(&join);
    join_free(&join);
}

bool samples_join(trace_store *store, int64_t run_id, const string_list *symbol_folders)
{
    sql_value run = SQL_INT(run_id);

    if (!store_integer(store, "SELECT 1 FROM nxp_sample_file WHERE run_id = ?", SQL_VALUES(run)))
        return !store->failed;
    store_begin(store);

    /* Offsets only grow, so their sum tells whether anything has been imported since. */
    int64_t imported_bytes =
        store_integer(store,
                      "SELECT (SELECT total(source_offset) FROM nxp_sample_file WHERE run_id = ?1)"
                      " + (SELECT total(source_offset) FROM nxp_import_checkpoint"
                      " JOIN nxp_trace ON id = trace_id WHERE run_id = ?1)",
                      SQL_VALUES(run));
    bool stale = store_integer(
        store, "SELECT 1 FROM nxp_sample_file WHERE run_id = ? AND named_bytes IS NOT ?",
        SQL_VALUES(run, SQL_INT(imported_bytes)));

    stale |= manifest_apply_names(store, run_id);
    if (join_images(store, run_id, symbol_folders) || stale) {
        make_names(store, run_id);
        place_files(store, run_id, imported_bytes);
        name_threads(store, run_id);
    }
    store_commit(store);
    return !store->failed;
}
