/* Refuses an SQLite that cannot read the schema. */
#include "database/library.h"

bool sqlite_library_check(const char *path, int version, error_info *error)
{
    if (version >= 3000000 + OLDEST_SQLITE_MINOR * 1000)
        return true;
    return error_set(error, "%s is SQLite %d.%d.%d, and 3.%d or later is needed", path,
                     version / 1000000, version / 1000 % 1000, version % 1000, OLDEST_SQLITE_MINOR);
}
