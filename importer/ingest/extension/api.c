/* Holds the pointer through which every file of the extension calls SQLite. */
#include "ingest/extension/api.h"

SQLITE_EXTENSION_INIT1
