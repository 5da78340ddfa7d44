/* Ranks each group anew from the recorded id, so that where the commits fall does not matter. */
#include "ingest/store/namesakes.h"

#include "nxp_image.h"

typedef struct {
    int64_t row;
    uint64_t recorded_id, id;
} namesake;

void store_separate_namesakes(trace_store *store)
{
    ARRAY_OF(namesake) found = {0};
    /* Flags 1 without 4: static, and not a zone. Functions that the linker folded are one. */
    sqlite3_stmt *row = store_query(
        store,
        "SELECT id, recorded, place, ifnull(source_file, '')"
        " FROM (SELECT *, max(place) OVER (PARTITION BY module, recorded)"
        " AS last FROM (SELECT id, source_file, source_module_id AS module,"
        " ifnull(shared_id_hex, stable_id_hex) AS recorded, dense_rank() OVER (PARTITION BY"
        " source_module_id, ifnull(shared_id_hex, stable_id_hex) ORDER BY code_start_hex) - 1"
        " AS place FROM nxp_procedure WHERE trace_id = ? AND flags & 5 = 1)) WHERE last > 0",
        SQL_VALUES(SQL_INT(store->trace_id)));

    for (bool more = row; more; more = store_next(store, row)) {
        uint64_t recorded = strtoull((const char *)sqlite3_column_text(row, 1), NULL, 16);

        *ARRAY_PUSH(&found) =
            (namesake){sqlite3_column_int64(row, 0), recorded,
                       nxp_namesake_id(recorded, (uint32_t)sqlite3_column_int(row, 2),
                                       (const char *)sqlite3_column_text(row, 3))};
    }
    for (size_t i = 0; i < found.count; i++) {
        const namesake *one = &found.items[i];

        store_run(store,
                  "UPDATE nxp_procedure SET stable_id_hex = printf('%016X', ?),"
                  " shared_id_hex = printf('%016X', ?) WHERE id = ?",
                  SQL_VALUES(SQL_INT(one->id), SQL_INT(one->recorded_id), SQL_INT(one->row)));
    }
    ARRAY_FREE(&found);
}
