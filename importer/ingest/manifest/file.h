/* Opens a manifest to read it. Private to this folder. */
#ifndef MANIFEST_FILE_H
#define MANIFEST_FILE_H

#include "database/database.h"

/* Close it either way. */
bool manifest_open(const char *path, sqlite3 **manifest, error_info *error);
/* Sets the error, and returns false. */
bool manifest_fail(const char *path, error_info *error);

#endif
