/* A snapshot is known by its last record, so this reads only the two ends of a file. */
#include "ingest/import/snapshot_order.h"

#include "forget_trace.sql.h"

#include <string.h>

typedef struct {
    uint64_t end_time;
    size_t place;
    char *path;
} snapshot_file;

/* Returns 0 unless the file ends as a snapshot does. */
static uint64_t end_time_of(trace_source *source)
{
    nxp_envelope envelope;
    nxp_end_record end;
    size_t size = sizeof envelope + sizeof end + sizeof(nxp_checksum);
    const uint8_t *bytes =
        source->size > size ? source_bytes(source, source->size - size, size) : NULL;

    if (!bytes)
        return 0;
    memcpy(&envelope, bytes, sizeof envelope);
    memcpy(&end, bytes + sizeof envelope, sizeof end);
    return envelope.kind == NXP_RECORD_END && envelope.flags == NXP_RECORD_MARKER &&
                   envelope.size == size &&
                   (end.reason == NXP_END_SNAPSHOT || end.reason == NXP_END_CRASH)
               ? end.time
               : 0;
}

static int compare_ends(const void *left, const void *right)
{
    const snapshot_file *a = left, *b = right;

    return a->end_time != b->end_time ? COMPARE(a->end_time, b->end_time)
                                      : COMPARE(a->place, b->place);
}

void snapshots_sort(string_list *files)
{
    ARRAY_OF(snapshot_file) found = {0};
    error_info ignored = {0};

    for (size_t i = 0; i < files->count; i++) {
        trace_source source = source_peek(files->items[i], &ignored);
        uint64_t end_time = end_time_of(&source);

        source_end_peek(&source);
        if (end_time) {
            *ARRAY_PUSH(&found) = (snapshot_file){end_time, i, files->items[i]};
            files->items[i] = NULL;
        }
    }
    ARRAY_SORT(&found, compare_ends);
    for (size_t i = 0, next = 0; next < found.count; i++)
        if (!files->items[i])
            files->items[i] = found.items[next++].path;
    ARRAY_FREE(&found);
}

/* The row has the file's name, and the offset and the fingerprint of its checkpoint. */
static bool is_still_there(sqlite3_stmt *row)
{
    error_info ignored = {0};
    trace_source source = source_peek((const char *)sqlite3_column_text(row, 0), &ignored);
    uint64_t offset = (uint64_t)sqlite3_column_int64(row, 1);
    bool same =
        offset == source.size && source_fingerprint(&source, offset) ==
                                     strtoull((const char *)sqlite3_column_text(row, 2), NULL, 16);

    source_end_peek(&source);
    return same;
}

void snapshots_make_way(trace_store *store, const trace_names *names, trace_scanner *scanner)
{
    uint64_t end_time = end_time_of(&scanner->source);
    byte_buffer script = {0};
    bool possible = true;

    if (!end_time)
        return;

    /* From the first that was taken later, so that no trace which stays depends on one that goes.
     */
    sqlite3_stmt *row = store_query(
        store,
        "WITH siblings AS (SELECT * FROM nxp_trace WHERE run_id = ?1 AND process_id = ?2"
        " AND start_timestamp = ?3 AND end_reason IN ('snapshot', 'crash'))"
        " SELECT file_name, source_offset, fingerprint_hex, id, end_timestamp > ?4"
        " FROM siblings JOIN nxp_import_checkpoint ON trace_id = id"
        " WHERE id >= (SELECT min(id) FROM siblings WHERE end_timestamp > ?4)"
        " AND NOT EXISTS (SELECT 1 FROM nxp_trace WHERE run_id = ?1 AND file_name = ?5)"
        " AND NOT EXISTS (SELECT 1 FROM siblings WHERE end_timestamp = ?4"
        " AND session_id_hex = printf('%016X', ?6))",
        SQL_VALUES(SQL_INT(store_find_run(store, names)), SQL_INT(scanner->header.process_id),
                   SQL_NUMBER(scanner->header.start_time), SQL_NUMBER(end_time),
                   SQL_TEXT(names->file_name), SQL_INT(scanner->header.session_id)));

    for (bool more = row; more; more = store_next(store, row)) {
        possible = possible && sqlite3_column_int(row, 4) && is_still_there(row);
        buffer_printf(&script, "%s(%lld)", script.size ? "," : "", sqlite3_column_int64(row, 3));
    }
    if (possible && script.size) {
        char *fill = text_format(
            "CREATE TEMP TABLE forgotten (id); INSERT INTO forgotten VALUES %s", script.data);
        char *calls = text_format("DELETE FROM %s WHERE trace_id IN forgotten AND id >= (SELECT"
                                  " min(first_call_id) FROM nxp_trace WHERE id IN forgotten)",
                                  sink_has_packed(store) ? "nxp_call_row" : "nxp_call");

        store_begin(store);
        store_script(store, fill);
        store_script(store, calls);
        store_script(store, forget_trace_sql);
        store_commit(store);
        free(calls);
        free(fill);
    }
    buffer_free(&script);
}
