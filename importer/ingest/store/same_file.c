/* Finds a trace or a sample file among those that a run holds.
 *
 * A file is a known one if it starts with the bytes that were imported, whatever its name. So a
 * copy counts once, and so does a file that has moved. */
#include "ingest/store/traces.h"

#define SAME_FILE_SQL(files)                                                                       \
    "SELECT id, source_offset, fingerprint_hex, file_name, file_name = ?2 AS is_named"             \
    " FROM " files " WHERE id IN (SELECT id FROM " files " WHERE run_id = ?1 AND file_name = ?2"   \
    " UNION SELECT id FROM " files " WHERE run_id = ?1 AND process_id = ?3"                        \
    " AND session_id_hex = printf('%016X', ?4)) ORDER BY is_named DESC, source_offset DESC"

enum { ID, OFFSET, FINGERPRINT, FILE_NAME, IS_NAMED };

static bool starts_with_row(trace_source *source, sqlite3_stmt *row)
{
    uint64_t offset = (uint64_t)sqlite3_column_int64(row, OFFSET);

    return offset <= source->size &&
           column_hex(row, FINGERPRINT) == source_fingerprint(source, offset);
}

/* A copy that was made while the row's file still grew. */
static bool is_start_of_row(trace_source *source, sqlite3_stmt *row)
{

    if (source->size >= (uint64_t)sqlite3_column_int64(row, OFFSET))
        return false;

    trace_source whole = source_peek(column_text(row, FILE_NAME), IGNORE_ERROR);
    bool same = starts_with_row(&whole, row) && source_fingerprint(&whole, source->size) ==
                                                    source_fingerprint(source, source->size);

    source_close(&whole);
    return same;
}

static bool is_other_repetition(const char *path, sqlite3_stmt *row)
{
    int64_t own = store_repeat_number(path);
    int64_t other = store_repeat_number(column_text(row, FILE_NAME));

    return own && other && own != other;
}

trace_match store_match_file(trace_store *store, const trace_names *names, trace_scanner *scanner,
                             int64_t *id)
{
    bool is_samples = scanner->is_samples, is_taken = false;
    trace_match match = TRACE_NEW;

    FOR_EACH_ROW (
        row, store,
        is_samples ? SAME_FILE_SQL("nxp_sample_file")
                   : SAME_FILE_SQL("nxp_trace JOIN nxp_import_checkpoint ON trace_id = id"),
        SQL_VALUES(
            SQL_INT(store_find_run(store, names)), SQL_TEXT(names->file_name),
            SQL_INT(is_samples ? scanner->samples.process_id : scanner->header.process_id),
            SQL_INT(is_samples ? scanner->samples.session_id : scanner->header.session_id))) {
        bool is_named = sqlite3_column_int(row, IS_NAMED);

        if (match != TRACE_NEW ||
            (!is_named && (is_taken || is_other_repetition(names->file_name, row))))
            continue;
        is_taken |= is_named;
        if (starts_with_row(&scanner->source, row)) {
            *id = sqlite3_column_int64(row, ID);
            match = TRACE_KNOWN;
        } else if (!is_named && is_start_of_row(&scanner->source, row)) {
            match = TRACE_PART;
        }
    }
    store->failed |= scanner->source.failed;
    if (match == TRACE_NEW && is_taken && !store->failed) {
        store_refuse(store,
                     "it is a different file from the one that was imported under that name");
        error_hint(store->error, "give it a run of its own with -run NAME, or use a new database");
    }
    return match;
}
