/* Where the system's loader has already brought SQLite in. */
#include "database/library.h"

#include <sqlite3.h>

bool sqlite_library_load(const char **path, error_info *error)
{
    *path = "the system's libsqlite3";
    return sqlite_library_check(*path, sqlite3_libversion_number(), error) ||
           error_hint(error, "install a newer one (Debian: apt install libsqlite3-0)");
}
