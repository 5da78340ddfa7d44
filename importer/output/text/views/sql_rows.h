/* Prints the rows of any statement, in memory that does not grow with their number. */
#ifndef VIEWS_SQL_ROWS_H
#define VIEWS_SQL_ROWS_H

#include <sqlite3.h>

/* Returns SQLITE_DONE, or the status of a failure. */
int sql_print_rows(sqlite3_stmt *statement);

#endif
