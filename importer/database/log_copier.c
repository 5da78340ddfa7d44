/* Copies an import's write-ahead log into the database on a second thread, so that the import does
 * not wait for the disk after each commit.
 *
 * SQLite starts a log afresh only if all of it was copied when a transaction begins. So once the
 * log is long, the import does wait. A copy that fails loses nothing, and the next one makes it up.
 *
 * In most releases of SQLite, a copy that begins while another connection starts the log afresh can
 * lose commits and corrupt the file: sqlite.org/wal.html#walresetbug. With those the import's own
 * connection makes the copies, between its transactions. */
#include "database/sharing.h"

#include "support/memory.h"
#include "support/worker.h"

#include <stdint.h>

enum { SHORT_LOG_BYTES = 4 << 20, LONG_LOG_BYTES = 128 << 20, USUAL_LOG_PAGES = 1000 };

struct log_copier {
    sqlite3 *database; /* the import's */
    char *path;
    int page_bytes;
    worker *helper;
    sqlite3 *own; /* the helper's */
};

static void copy(void *context)
{
    log_copier *copier = context;

    /* A connection learns of the log when it first reads. */
    if (!copier->own &&
        sqlite3_open_v2(copier->path, &copier->own, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK)
        sqlite3_exec(copier->own, "PRAGMA schema_version", NULL, NULL, NULL);
    if (copier->own)
        sqlite3_wal_checkpoint_v2(copier->own, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
}

static int on_commit(void *context, sqlite3 *database, const char *schema, int log_pages)
{
    log_copier *copier = context;
    int64_t bytes = (int64_t)log_pages * copier->page_bytes;

    (void)database;
    (void)schema;
    if (bytes >= SHORT_LOG_BYTES)
        worker_give(copier->helper, copy, copier);
    if (bytes >= LONG_LOG_BYTES)
        worker_wait(copier->helper);
    return SQLITE_OK;
}

static bool has_reset_race(int version)
{
    switch (version / 1000) {
    case 3044:
        return version < 3044006;
    case 3050:
        return version < 3050007;
    default:
        return version < 3051003;
    }
}

log_copier *log_copier_start(sqlite3 *database)
{
    int page_bytes = 0;

    sqlite3_wal_autocheckpoint(database, USUAL_LOG_PAGES);
    if (!sqlite3_threadsafe() || has_reset_race(sqlite3_libversion_number()) ||
        !database_read_number(database, "PRAGMA page_size", &page_bytes, IGNORE_ERROR))
        return NULL;

    log_copier *copier = memory_alloc(1, sizeof *copier);

    *copier = (log_copier){database, text_copy(sqlite3_db_filename(database, "main")), page_bytes,
                           worker_start(), NULL};
    sqlite3_wal_hook(database, on_commit, copier);
    return copier;
}

void log_copier_stop(log_copier *copier)
{
    if (!copier)
        return;
    sqlite3_wal_autocheckpoint(copier->database, 0);
    worker_stop(copier->helper);
    database_close(copier->own);
    free(copier->path);
    free(copier);
}
