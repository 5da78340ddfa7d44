/* Copies an import's write-ahead log into the database, and spares the import most of the waiting
 * for the disk.
 *
 * In most releases of SQLite, a copy that begins while another connection starts the log afresh can
 * lose commits and corrupt the file: sqlite.org/wal.html#walresetbug. So the import's own
 * connection makes each copy, between its transactions. A copy must flush both files. A second
 * thread writes nothing, but flushes them during and after each commit, so that little is left for
 * the copy to wait for. */
#include "database/sharing.h"

#include "support/memory.h"
#include "support/worker.h"

#include <stdatomic.h>
#include <stdint.h>

enum { SHORT_LOG_BYTES = 4 << 20, COPIED_LOG_PAGES = 1000, REST_MS = 2 };

struct log_copier {
    sqlite3 *database; /* the import's */
    char *path;
    int page_bytes;
    worker *flusher;
    /* The import sets these. The flusher clears the second. */
    atomic_bool is_committing, has_written, is_stopping;
};

static void flush(sqlite3 *own, int which)
{
    sqlite3_file *file = NULL;

    if (sqlite3_file_control(own, "main", which, &file) == SQLITE_OK && file && file->pMethods)
        file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
}

/* With files of its own, so that the import's flush still hears of a write that failed. SQLite
 * must open them, since on POSIX closing one would drop the import's locks. */
static void keep_flushing(void *context)
{
    log_copier *copier = context;
    sqlite3 *own = NULL;

    /* A connection opens the log when it first reads. */
    if (sqlite3_open_v2(copier->path, &own, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        sqlite3_exec(own, "PRAGMA schema_version", NULL, NULL, NULL) == SQLITE_OK) {
        while (!copier->is_stopping) {
            if (copier->is_committing || atomic_exchange(&copier->has_written, false)) {
                flush(own, SQLITE_FCNTL_JOURNAL_POINTER);
                flush(own, SQLITE_FCNTL_FILE_POINTER);
            }
            sqlite3_sleep(REST_MS);
        }
    }
    database_close(own);
}

static int before_commit(void *context)
{
    log_copier *copier = context;

    copier->is_committing = true;
    return 0;
}

/* A copy that fails loses nothing, and the next one makes it up. */
static int after_commit(void *context, sqlite3 *database, const char *schema, int log_pages)
{
    log_copier *copier = context;

    if (!copier->flusher && (int64_t)log_pages * copier->page_bytes >= SHORT_LOG_BYTES &&
        sqlite3_threadsafe()) {
        copier->flusher = worker_start();
        if (copier->flusher)
            worker_give(copier->flusher, keep_flushing, copier);
    }
    if (log_pages >= COPIED_LOG_PAGES)
        sqlite3_wal_checkpoint(database, schema);
    copier->has_written = true;
    copier->is_committing = false;
    return SQLITE_OK;
}

log_copier *log_copier_start(sqlite3 *database)
{
    log_copier *copier = memory_alloc(1, sizeof *copier);

    copier->database = database;
    copier->path = text_copy(sqlite3_db_filename(database, "main"));
    database_read_number(database, "PRAGMA page_size", &copier->page_bytes, IGNORE_ERROR);
    sqlite3_commit_hook(database, before_commit, copier);
    sqlite3_wal_hook(database, after_commit, copier);
    return copier;
}

void log_copier_stop(log_copier *copier)
{
    if (!copier)
        return;
    sqlite3_commit_hook(copier->database, NULL, NULL);
    sqlite3_wal_autocheckpoint(copier->database, 0);
    copier->is_stopping = true;
    worker_stop(copier->flusher);
    free(copier->path);
    free(copier);
}
