/* The virtual table that serves nxp_call once a database holds packed calls. */
#ifndef CALLS_TABLE_H
#define CALLS_TABLE_H

#include <sqlite3.h>

/* Gives the connection the module `nxprof_calls`. Returns SQLite's status. */
int call_table_register(sqlite3 *database);

#endif
