/* The steps that bring one trace or sample file into an open database. Failures go to the store. */
#ifndef IMPORT_FILE_H
#define IMPORT_FILE_H

#include "ingest/replay/replay.h"
#include "ingest/store/traces.h"

/* A long import's progress, rate and time left, on a terminal. As {0} it shows nothing. */
typedef struct {
    bool enabled;
    uint64_t total_bytes, read_bytes, calls;
    uint64_t start_ns, next_ns;
    int shown_width;
} import_progress;

void progress_start(import_progress *progress, uint64_t total_bytes);
void progress_advance(import_progress *progress, uint64_t bytes, uint64_t calls);
/* Takes bytes that need no reading out of the total. */
void progress_skip(import_progress *progress, uint64_t bytes);
/* Call it before printing anything else. */
void progress_clear(import_progress *progress);

typedef struct {
    trace_names names;
    trace_store *store;
    import_progress *progress;
    uint64_t commit_bytes, cache_bytes; /* 0 for the defaults */
    call_storage storage;               /* becomes what a known trace was first given */
    trace_scanner scanner;              /* opened with the store's error */

    trace_match match;
    bool changed;   /* the file held something new */
    uint64_t added; /* the calls or samples that were committed this time */
} file_import;

/* These continue where the last import of the file stopped. What was committed before a failure
 * stays. Reset the store afterwards. */
bool import_trace(file_import *file);
bool import_samples(file_import *file);

/* apply.c: hands a record of a trace to the replay or the store. Decodes into `record`, and keeps
 * the checkpoint's counts and `finished`. */
void apply_record(trace_replay *replay, unsigned format, const scanned_record *scanned,
                  trace_record *record, trace_checkpoint *checkpoint);

/* snapshot_order.c. Sorts the snapshots by their ends. Other files keep their places. */
void snapshots_sort(string_list *files);
/* Before import_trace. If the file is a new snapshot and the run has later ones of its process,
 * removes those from the database, provided that their files are there to be read again. */
void snapshots_make_way(file_import *file);

/* warnings.c: says on standard error what the store's trace, or a run's samples, lack. */
void warn_of_trace(trace_store *store, const char *name);
void warn_of_samples(trace_store *store, int64_t run_id);

#endif
