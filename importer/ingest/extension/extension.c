/* nxprof_calls, the loadable extension that lets any SQLite read packed calls. */
#include "ingest/extension/api.h"

#include "ingest/calls/table.h"

/* SQLite makes this name from the file's. */
int sqlite3_nxprofcalls_init(sqlite3 *database, char **message, const sqlite3_api_routines *api);

__attribute__((visibility("default"))) int
sqlite3_nxprofcalls_init(sqlite3 *database, char **message, const sqlite3_api_routines *api)
{
    (void)message;
    SQLITE_EXTENSION_INIT2(api)
    return call_table_register(database);
}
