/* Writes a manifest, and reads its identity. A change is one transaction, so a `record` that is
 * killed leaves the manifest as it was. */
#include "ingest/manifest/manifest.h"

#include "support/file.h"
#include "support/path.h"
#include "support/system.h"

#include "manifest_tables.sql.h"

enum { MANIFEST_VERSION = 1 };

#define RUN_MODULES                                                                                \
    " FROM nxp_sample_file f CROSS JOIN nxp_sample_module m ON m.file_id = f.id AND f.run_id = ?1"
#define RUN_ADDRESSES                                                                              \
    RUN_MODULES " CROSS JOIN nxp_sample_address a ON a.file_id = f.id AND a.module_id = m.id"

static bool open_file(const char *path, int flags, sqlite3 **manifest)
{
    char *full = path_for_system(path);
    int status = sqlite3_open_v2(full, manifest, flags | SQLITE_OPEN_NOMUTEX, NULL);

    free(full);
    return status == SQLITE_OK &&
           sqlite3_busy_timeout(*manifest, DATABASE_BUSY_TIMEOUT_MS) == SQLITE_OK;
}

/* Starts a transaction. Like the traces, the file need not outlast a crash of the machine. */
static trace_store begin_change(const char *folder, int flags, error_info *error)
{
    trace_store store = {.error = error};
    char *path = path_join(folder, MANIFEST_NAME);

    if (!open_file(path, SQLITE_OPEN_READWRITE | flags, &store.database))
        store_refuse(&store, "cannot write %s: %s", path, sqlite3_errmsg(store.database));
    store_script(&store, "PRAGMA synchronous = OFF; BEGIN");
    free(path);
    return store;
}

static bool end_change(trace_store *store)
{
    store_commit(store);
    store_close(store);
    database_close(store->database);
    return !store->failed;
}

bool manifest_create(const char *folder, const char *program, error_info *error)
{
    trace_store store = begin_change(folder, SQLITE_OPEN_CREATE, error);

    store_script(&store, manifest_tables_sql);
    store_run(&store, "INSERT INTO recording VALUES (random(), lower(?), ?)",
              SQL_VALUES(SQL_TEXT(path_name(program)), SQL_INT(clock_epoch_ms())));
    return end_change(&store);
}

bool manifest_keep_names(const char *folder, sqlite3 *database, int64_t run_id, error_info *error)
{
    static const char *const copies[][2] = {
        {"SELECT build_id_hex, name, found_path, lines_status, lines_note" RUN_MODULES
         " WHERE image_status = 'found'",
         "INSERT OR IGNORE INTO module VALUES (?, ?, ?, ?, ?)"},
        {"SELECT id, rva, name, linkage_name, stable_id_hex, unit_name, source_file, source_line"
         " FROM nxp_sample_symbol WHERE id IN (SELECT symbol_id" RUN_ADDRESSES ")",
         "INSERT INTO symbol VALUES (?, ?, ?, ?, ?, ?, ?, ?)"},
        {"SELECT build_id_hex, rva, symbol_id, is_part, source_file, source_line, inlined_name,"
         " outer_file, outer_line" RUN_ADDRESSES " WHERE symbol_id IS NOT NULL",
         "INSERT OR IGNORE INTO address VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"},
        {"SELECT build_id_hex, source_file, digest_hex, is_checksum FROM nxp_source_digest"
         " WHERE build_id_hex IN (SELECT build_id_hex" RUN_MODULES ")",
         "INSERT INTO source VALUES (?, ?, ?, ?)"}};
    trace_store from = {database, .error = error}, to = begin_change(folder, 0, error);

    for (size_t i = 0; i < COUNT_OF(copies); i++)
        FOR_EACH_ROW (row, &from, copies[i][0], SQL_VALUES(SQL_INT(run_id)))
            store_run_row(&to, copies[i][1], row, NULL, 0);
    to.failed |= !store_close(&from);
    return end_change(&to);
}

void manifest_remove(const char *folder)
{
    char *path = path_join(folder, MANIFEST_NAME);

    file_remove(path);
    free(path);
}

static bool refuse(const char *path, error_info *error)
{
    error_set(error, "%s cannot be read, or is damaged", path);
    return error_hint(error, "restore it, or remove it to take names from the images");
}

bool manifest_open(const char *path, sqlite3 **manifest, error_info *error)
{
    file_info info;
    int version = 0;

    *manifest = NULL;
    if (!file_stat(path, &info, error))
        return false;
    /* Rolling back a killed change takes a connection that may write. */
    if (!info.is_regular || !open_file(path, SQLITE_OPEN_READWRITE, manifest) ||
        !database_read_number(*manifest, "PRAGMA user_version", &version, IGNORE_ERROR) || !version)
        return refuse(path, error);
    return version == MANIFEST_VERSION ||
           error_set(error, "%s is format %d, and this build reads format %d", path, version,
                     MANIFEST_VERSION);
}

bool manifest_read_identity(const char *path, recording_identity *identity, error_info *error)
{
    trace_store kept = {.error = error};
    bool is_open = manifest_open(path, &kept.database, error);
    sqlite3_stmt *row =
        is_open ? store_query(&kept, "SELECT ifnull(program, ''), id, started_ms FROM recording",
                              NULL, 0)
                : NULL;
    bool ok = is_open && (row || refuse(path, error));

    if (ok)
        *identity =
            (recording_identity){text_copy(column_text(row, 0)), sqlite3_column_int64(row, 1),
                                 sqlite3_column_int64(row, 2)};
    store_close(&kept);
    database_close(kept.database);
    return ok;
}
