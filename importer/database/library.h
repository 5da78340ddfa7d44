/* The SQLite library that this program runs with, which need not be the one it was built with. */
#ifndef SQLITE_LIBRARY_H
#define SQLITE_LIBRARY_H

#include "support/error.h"

/* Makes sure that it is there and new enough. `path` is valid until the program ends. */
bool sqlite_library_load(const char **path, error_info *error);

/* For the platforms: refuses a version, as sqlite3_libversion_number gives it, that is too old. */
bool sqlite_library_check(const char *path, int version, error_info *error);

#endif
