/* Ranks each group anew from the recorded id, so that where the commits fall does not matter. */
#include "ingest/store/records.h"

#include "nxp_image.h"

void store_separate_namesakes(trace_store *store)
{
    /* Flags 1 without 4: static, and not a zone. Functions that the linker folded are one.
     * The ranking reads every row before it gives the first, so the updates do not disturb it. */
    FOR_EACH_ROW (
        row, store,
        "SELECT id, recorded, place, ifnull(source_file, '')"
        " FROM (SELECT *, max(place) OVER (PARTITION BY module, recorded)"
        " AS last FROM (SELECT id, source_file, source_module_id AS module,"
        " ifnull(shared_id_hex, stable_id_hex) AS recorded, dense_rank() OVER (PARTITION BY"
        " source_module_id, ifnull(shared_id_hex, stable_id_hex) ORDER BY code_start_hex) - 1"
        " AS place FROM nxp_procedure WHERE trace_id = ? AND flags & 5 = 1)) WHERE last > 0",
        SQL_VALUES(SQL_INT(store->trace_id))) {
        uint64_t recorded = column_hex(row, 1);
        uint64_t id =
            nxp_namesake_id(recorded, (uint32_t)sqlite3_column_int(row, 2), column_text(row, 3));

        store_run(
            store,
            "UPDATE nxp_procedure SET stable_id_hex = printf('%016X', ?),"
            " shared_id_hex = printf('%016X', ?) WHERE id = ?",
            SQL_VALUES(SQL_INT(id), SQL_INT(recorded), SQL_INT(sqlite3_column_int64(row, 0))));
    }
}
