/* Imports `.nxsample` files, and joins a run's samples with its traces and images.
 *
 * A file is stored in addresses, and needs nothing else. The join gives them names, and can be done
 * again at any time, so traces may come before or after their samples. */
#ifndef SAMPLES_SAMPLES_H
#define SAMPLES_SAMPLES_H

#include "ingest/import/progress.h"
#include "ingest/store/traces.h"
#include "nxp_sample.h"

/* The code whose running time could be any other's, and so is in every margin. */
#define NOT_SAMPLED_NAME "[not sampled]"

typedef struct {
    trace_scanner scanner;
    nxp_sample_header header;
    char *process_name;
} sample_file;

/* All borrowed. */
typedef struct {
    trace_names names;
    sample_file *file; /* just opened, with the store's error */
    trace_store *store;
    import_progress *progress;
    uint64_t commit_bytes; /* 0 for the default */
} sample_request;

typedef struct {
    int64_t file_id;
    bool changed;     /* the file held something new */
    uint64_t samples; /* committed this time */
} sample_outcome;

/* Whether the file starts as a sample file does, or else has the extension of one. */
bool samples_is_file(const char *path);

/* Reads and checks the header, as scanner_open does. Close the file either way. */
bool samples_open(sample_file *file, FILE *stream, uint64_t size, error_info *error);
void samples_close(sample_file *file);

/* Continues where the last import of the file stopped. What was committed before a failure stays.
 * Reset the store afterwards. */
bool samples_import(const sample_request *request, sample_outcome *outcome);

/* Call it once an import has read all its files, of either kind. It does nothing for a run without
 * samples, or if nothing is new. `symbol_folders` can be NULL. Reset the store afterwards. */
bool samples_join(trace_store *store, int64_t run_id, const string_list *symbol_folders);

/* Says on standard error what the run's samples lack. A sound run gets no warning. */
void samples_warn(trace_store *store, int64_t run_id);

/* The tables that samples_window fills. The list ends with NULL. */
extern const char *const samples_window_tables[];

/* Makes the views of samples show only a window of the run's axis, with the samples at its edges
 * cut to it. The caller has hidden those tables with schema_shadow, and has made v_nxp_hotspots
 * show the window. The ids of codes and stacks stay as they are. */
bool samples_window(sqlite3 *database, int64_t run_id, double from_seconds, double to_seconds,
                    error_info *error);

#endif
