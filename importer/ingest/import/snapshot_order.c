/* Imports snapshots in the order that they were taken, whatever their names and whenever they come.
 *
 * Where two overlap, the earlier one saw the entries of calls that the later one only sees end. It
 * must go first for those calls to have their durations. */
#include "ingest/import/file.h"

#include "forget_trace.sql.h"

#include <string.h>

typedef struct {
    uint64_t end_time;
    size_t place;
    char *path;
} snapshot_file;

/* Reads only the last record. Returns 0 unless the file ends as a snapshot does. */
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

    for (size_t i = 0; i < files->count; i++) {
        trace_source source = source_peek(files->items[i], IGNORE_ERROR);
        uint64_t end_time = end_time_of(&source);

        source_close(&source);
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
    trace_source source = source_peek(column_text(row, 0), IGNORE_ERROR);
    bool same = (uint64_t)sqlite3_column_int64(row, 1) == source.size &&
                source_fingerprint(&source, source.size) == column_hex(row, 2);

    source_close(&source);
    return same;
}

/* `ids` are rows of VALUES. */
static void forget_traces(trace_store *store, const char *ids)
{
    byte_buffer script = {0};

    buffer_printf(&script,
                  "CREATE TEMP TABLE forgotten (id); INSERT INTO forgotten VALUES %s; %s"
                  "DELETE FROM %s WHERE trace_id IN forgotten AND id >= (SELECT"
                  " min(first_call_id) FROM nxp_trace WHERE id IN forgotten);",
                  ids, forget_trace_sql, sink_has_packed(store) ? "nxp_call_row" : "nxp_call");
    FOR_EACH_ROW (row, store,
                  "SELECT t.name FROM sqlite_master t, pragma_foreign_key_list(t.name) k"
                  " WHERE t.name GLOB 'nxp_*' AND k.\"table\" = 'nxp_trace'",
                  NULL, 0)
        buffer_printf(&script, "DELETE FROM %s WHERE trace_id IN forgotten;", column_text(row, 0));
    buffer_append_text(&script,
                       "DELETE FROM nxp_trace WHERE id IN forgotten; DROP TABLE forgotten");
    store_begin(store);
    store_script(store, script.data);
    store_commit(store);
    buffer_free(&script);
}

void snapshots_make_way(file_import *file)
{
    trace_store *store = file->store;
    const nxp_header_record *header = &file->scanner.header;
    uint64_t end_time = end_time_of(&file->scanner.source);
    byte_buffer ids = {0};
    bool possible = true;

    if (!end_time)
        return;

    /* From the first later one on, so that no trace which stays depends on one that goes. */
    FOR_EACH_ROW (row, store,
                  "WITH siblings AS (SELECT * FROM nxp_trace WHERE run_id = ?1 AND process_id = ?2"
                  " AND start_timestamp = ?3 AND end_reason IN ('snapshot', 'crash'))"
                  " SELECT file_name, source_offset, fingerprint_hex, id, end_timestamp > ?4"
                  " FROM siblings JOIN nxp_import_checkpoint ON trace_id = id"
                  " WHERE id >= (SELECT min(id) FROM siblings WHERE end_timestamp > ?4)"
                  " AND NOT EXISTS (SELECT 1 FROM nxp_trace WHERE run_id = ?1 AND file_name = ?5)"
                  " AND NOT EXISTS (SELECT 1 FROM siblings WHERE end_timestamp = ?4"
                  " AND session_id_hex = printf('%016X', ?6))",
                  SQL_VALUES(SQL_INT(store_find_run(store, &file->names)),
                             SQL_INT(header->process_id), SQL_NUMBER(header->start_time),
                             SQL_NUMBER(end_time), SQL_TEXT(file->names.file_name),
                             SQL_INT(header->session_id))) {
        possible = possible && sqlite3_column_int(row, 4) && is_still_there(row);
        buffer_printf(&ids, "%s(%lld)", ids.size ? "," : "", sqlite3_column_int64(row, 3));
    }
    if (possible && ids.size)
        forget_traces(store, ids.data);
    buffer_free(&ids);
}
