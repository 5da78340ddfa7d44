/* Copies an import's write-ahead log into the database on a second thread, so that the import does
 * not wait for the disk after each commit. */
#ifndef DATABASE_LOG_COPIER_H
#define DATABASE_LOG_COPIER_H

#include <sqlite3.h>

typedef struct log_copier log_copier;

/* NULL if SQLite has no threads. The connection then goes on copying for itself. */
log_copier *log_copier_start(sqlite3 *database);
/* Before the connection closes or gives up its log. Accepts NULL. */
void log_copier_stop(log_copier *copier);

#endif
