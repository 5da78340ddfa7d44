/* Finds a trace or a sample file among those that a run holds, by its contents. */
#ifndef STORE_SAME_FILE_H
#define STORE_SAME_FILE_H

#include "ingest/store/traces.h"

/* The query for store_match_file. `files` has the columns that it names. */
#define SAME_FILE_SQL(files)                                                                       \
    "SELECT id, source_offset, fingerprint_hex, file_name, file_name = ?2 AS is_named"             \
    " FROM " files " WHERE id IN (SELECT id FROM " files " WHERE run_id = ?1 AND file_name = ?2"   \
    " UNION SELECT id FROM " files " WHERE run_id = ?1 AND process_id = ?3"                        \
    " AND session_id_hex = printf('%016X', ?4)) ORDER BY is_named DESC, source_offset DESC"

typedef struct {
    const trace_names *names;
    trace_source *source;
    uint32_t process_id;
    uint64_t session_id;
} offered_file;

/* With TRACE_KNOWN, `*id` is the file's row. Fails the store if the run holds another file under
 * the name. */
trace_match store_match_file(trace_store *store, const char *sql, const offered_file *file,
                             int64_t *id);

#endif
