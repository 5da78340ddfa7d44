/* Ranks each group anew from the recorded id, so that where the commits fall does not matter. */
#include "ingest/store/namesakes.h"

#include "nxp_hash.h"

typedef struct {
    int64_t row;
    uint64_t recorded_id, place;
} namesake;

void store_separate_namesakes(trace_store *store)
{
    ARRAY_OF(namesake) found = {0};
    /* Flags 1 without 4: static, and not a zone. Functions that the linker folded are one. */
    sqlite3_stmt *row = store_query(
        store,
        "SELECT id, recorded, place FROM (SELECT *, max(place) OVER (PARTITION BY module, recorded)"
        " AS last FROM (SELECT id, source_module_id AS module,"
        " ifnull(shared_id_hex, stable_id_hex) AS recorded, dense_rank() OVER (PARTITION BY"
        " source_module_id, ifnull(shared_id_hex, stable_id_hex) ORDER BY code_start_hex) - 1"
        " AS place FROM nxp_procedure WHERE trace_id = ? AND flags & 5 = 1)) WHERE last > 0",
        SQL_VALUES(SQL_INT(store->trace_id)));

    for (bool more = row; more; more = store_next(store, row))
        *ARRAY_PUSH(&found) =
            (namesake){sqlite3_column_int64(row, 0),
                       strtoull((const char *)sqlite3_column_text(row, 1), NULL, 16),
                       (uint64_t)sqlite3_column_int64(row, 2)};
    for (size_t i = 0; i < found.count; i++) {
        const namesake *one = &found.items[i];
        uint64_t id = one->place ? nxp_hash(one->recorded_id, &one->place, sizeof one->place)
                                 : one->recorded_id;

        store_run(store,
                  "UPDATE nxp_procedure SET stable_id_hex = printf('%016X', ?),"
                  " shared_id_hex = printf('%016X', ?) WHERE id = ?",
                  SQL_VALUES(SQL_INT(id), SQL_INT(one->recorded_id), SQL_INT(one->row)));
    }
    ARRAY_FREE(&found);
}
