/* Imports a trace, or a directory of them, into a database as one run.
 *
 * The same request again continues where the last one stopped. Warnings and progress go to
 * standard error. Not thread-safe. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "ingest/import/inputs.h"

#include <sqlite3.h>
#include <stdint.h>

/* The default, and the most. With the largest record it is still within 64 MiB. */
enum { IMPORT_COMMIT_BYTES = 48 << 20 };

/* The strings are borrowed. Only `input` is needed. */
typedef struct {
    const char *input;
    const char *database;  /* created if need be; NULL for one that vanishes when it is closed */
    const char *run_name;  /* NULL for the input's full path */
    bool totals_only;      /* keep no single calls */
    bool packed;           /* keep them in blocks, and not as rows */
    bool scratch;          /* nobody else opens the database, and a crash may ruin it */
    bool latest_only;      /* of the recordings of one program in a folder */
    bool quiet;            /* the caller reports losses and issues itself, from the views */
    uint64_t commit_bytes; /* of trace between commits; 0 for the default */
    uint64_t cache_bytes;  /* for call stacks and their totals; 0 for the default */
    const string_list *symbol_folders; /* where else to look for images and debug files; or NULL */
    error_list *failures; /* takes the errors of a directory's files; NULL to print them at once */
} import_request;

typedef struct {
    sqlite3 *database;                  /* close with database_close, also after a failure */
    int64_t run_id;                     /* 0 if no trace is in the run */
    uint64_t imported, skipped, failed; /* files: skipped ones held nothing new */
    uint64_t calls;                     /* added this time */
    uint64_t sample_files, samples;     /* likewise; these files are among the imported */
    bool database_failed;               /* so the later files were not tried */
} import_result;

/* Fails if any file did. A bad file does not stop a directory, so `result` can still hold a run. */
bool import_path(const import_request *request, import_result *result, error_info *error);

/* Looks again for the images and debug files of a run that is in the database. */
bool import_names(sqlite3 *database, int64_t run_id, const string_list *symbol_folders,
                  error_info *error);

/* Gives the number of a run's recordings that repeat another: same program, same folder. */
#define REPEATED_RECORDINGS_SQL                                                                    \
    "SELECT total(repeats) FROM (SELECT count(*) - 1 AS repeats FROM nxp_recording"                \
    " WHERE run_id = :run GROUP BY parent_path, program)"

#endif
