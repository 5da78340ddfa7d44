/* A file is a known one if it starts with the bytes that were imported, whatever its name. So a
 * copy counts once, and so does a file that has moved. */
#include "ingest/store/same_file.h"

enum { ID, OFFSET, FINGERPRINT, FILE_NAME, IS_NAMED };

static bool starts_with_row(trace_source *source, sqlite3_stmt *row)
{
    uint64_t offset = (uint64_t)sqlite3_column_int64(row, OFFSET);
    const char *fingerprint = (const char *)sqlite3_column_text(row, FINGERPRINT);

    return fingerprint && offset <= source->size &&
           strtoull(fingerprint, NULL, 16) == source_fingerprint(source, offset);
}

/* A copy that was made while the row's file still grew. */
static bool is_start_of_row(trace_source *source, sqlite3_stmt *row)
{
    error_info ignored = {0};

    if (source->size >= (uint64_t)sqlite3_column_int64(row, OFFSET))
        return false;

    trace_source whole = source_peek((const char *)sqlite3_column_text(row, FILE_NAME), &ignored);
    bool same = starts_with_row(&whole, row) && source_fingerprint(&whole, source->size) ==
                                                    source_fingerprint(source, source->size);

    source_end_peek(&whole);
    return same;
}

static bool is_other_repetition(const char *path, sqlite3_stmt *row)
{
    int64_t own = store_repeat_number(path);
    int64_t other = store_repeat_number((const char *)sqlite3_column_text(row, FILE_NAME));

    return own && other && own != other;
}

trace_match store_match_file(trace_store *store, const char *sql, const offered_file *file,
                             int64_t *id)
{
    const trace_names *names = file->names;
    sqlite3_stmt *row =
        store_query(store, sql,
                    SQL_VALUES(SQL_INT(store_find_run(store, names)), SQL_TEXT(names->file_name),
                               SQL_INT(file->process_id), SQL_INT(file->session_id)));
    trace_match match = TRACE_NEW;
    bool is_taken = false;

    for (bool more = row; more; more = match == TRACE_NEW && store_next(store, row)) {
        bool is_named = sqlite3_column_int(row, IS_NAMED);

        if (!is_named && (is_taken || is_other_repetition(names->file_name, row)))
            continue;
        is_taken |= is_named;
        if (starts_with_row(file->source, row)) {
            *id = sqlite3_column_int64(row, ID);
            match = TRACE_KNOWN;
        } else if (!is_named && is_start_of_row(file->source, row)) {
            match = TRACE_PART;
        }
    }
    sqlite3_reset(row);
    store->failed |= file->source->failed;
    if (match == TRACE_NEW && is_taken && !store->failed) {
        store_refuse(store,
                     "it is a different file from the one that was imported under that name");
        error_hint(store->error, "give it a run of its own with -run NAME, or use a new database");
    }
    return match;
}
