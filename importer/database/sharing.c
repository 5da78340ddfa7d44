/* The turn is a lock on a file beside the database, which lasts as long as the import. */
#include "database/sharing.h"

#include "support/memory.h"

enum { POLL_MS = 50 };

/* A holder removes the file as it leaves, so a lock counts only if the name led to one file both
 * before and after it was taken. */
static bool try_lock(database_turn *turn, error_info *error)
{
    file_info before = {0}, after = {0};
    bool existed = file_stat(turn->path, &before, IGNORE_ERROR);

    if (!file_lock_acquire(turn->path, false, &turn->lock, error))
        return false;
    if (!existed || !file_stat(turn->path, &after, IGNORE_ERROR) || before.index != after.index) {
        file_lock_release(turn->lock);
        turn->lock = NULL;
    }
    return true;
}

bool database_take_turn(sqlite3 *database, database_turn *turn, error_info *error)
{
    turn->path = text_format("%s-lock", sqlite3_db_filename(database, "main"));
    for (int waited_ms = 0; waited_ms <= DATABASE_BUSY_TIMEOUT_MS; waited_ms += POLL_MS) {
        /* The first try may only make the file. */
        if (!try_lock(turn, error) || (!turn->lock && !try_lock(turn, error)))
            return false;
        if (turn->lock)
            return true;
        sqlite3_sleep(POLL_MS);
    }
    return database_fail_with(database, SQLITE_BUSY, error);
}

void database_end_turn(database_turn *turn)
{
    if (turn->lock)
        file_remove(turn->path);
    file_lock_release(turn->lock);
    free(turn->path);
    *turn = (database_turn){0};
}

bool database_share(sqlite3 *database)
{
    return sqlite3_exec(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", NULL,
                        NULL, NULL) == SQLITE_OK;
}

void database_unshare(sqlite3 *database)
{
    sqlite3_busy_timeout(database, 0);
    if (sqlite3_exec(database, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL) != SQLITE_OK)
        sqlite3_wal_checkpoint_v2(database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(database, DATABASE_BUSY_TIMEOUT_MS);
}
