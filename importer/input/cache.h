/* Keeps what a command imported, so that the next one on the same files need not import again.
 *
 * The cache only ever saves time: whatever goes wrong with it, the caller can import by itself. */
#ifndef INPUT_CACHE_H
#define INPUT_CACHE_H

#include "ingest/import/import.h"

/* Gives a read-only database that holds the input's files as they are now, with packed calls, and
 * adds the errors of those that could not be imported to `failures`. Otherwise returns NULL. */
sqlite3 *cache_open(const trace_inputs *inputs, const string_list *symbol_folders,
                    error_list *failures);

/* Whether looking for images and debug files again could give the database more names. */
bool cache_lacks_images(sqlite3 *database, const string_list *symbol_folders);

/* If the database is from the cache, removes it from there and returns true. */
bool cache_discard(sqlite3 *database);

#endif
