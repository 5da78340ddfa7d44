/* Copies an import's write-ahead log into the database on a second thread, so that the import does
 * not wait for the disk after each commit. */
#ifndef DATABASE_LOG_COPIER_H
#define DATABASE_LOG_COPIER_H

#include <sqlite3.h>

typedef struct log_copier log_copier;

/* Only for the holder of the database's turn. NULL if this SQLite cannot safely use a second
 * thread. The connection then copies for itself. */
log_copier *log_copier_start(sqlite3 *database);
/* Before the connection closes or gives up its log. Accepts NULL. */
void log_copier_stop(log_copier *copier);

#endif
