/* Comes before every file of the extension, so that it calls the SQLite that has loaded it. */
#ifndef EXTENSION_API_H
#define EXTENSION_API_H

#include <sqlite3ext.h>

SQLITE_EXTENSION_INIT3

#endif
