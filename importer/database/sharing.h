/* Lets readers in while an import writes, and keeps a second import out.
 *
 * Only while it is written does a database use SQLite's write-ahead log. Afterwards it is a single
 * file again, which can be read from anywhere. */
#ifndef DATABASE_SHARING_H
#define DATABASE_SHARING_H

#include "database/database.h"
#include "support/file.h"

/* An import commits many times, and SQLite's own lock is free in between. Starts as {0}. */
typedef struct {
    file_lock *lock;
    char *path;
} database_turn;

bool database_take_turn(sqlite3 *database, database_turn *turn, error_info *error);
void database_end_turn(database_turn *turn);

/* Outside a transaction. After a failure, call database_fail. */
bool database_share(sqlite3 *database);
/* Does not wait: while a reader has the file open it keeps its log, and loses nothing by that. */
void database_unshare(sqlite3 *database);

typedef struct log_copier log_copier;

/* Only for the holder of the turn. */
log_copier *log_copier_start(sqlite3 *database);
/* Before the connection closes or gives up its log. Accepts NULL. */
void log_copier_stop(log_copier *copier);

#endif
