/* Runs, traces and their checkpoints. */
#ifndef STORE_TRACES_H
#define STORE_TRACES_H

#include "ingest/calls/sink.h"
#include "ingest/read/scanner.h"
#include "ingest/store/store.h"

/* Valid UTF-8, borrowed. */
typedef struct {
    const char *run_name, *input_path, *file_name;
} trace_names;

typedef struct {
    uint64_t offset, fingerprint;
    uint64_t events, lost_events, unmatched_calls;
    call_storage storage;
    bool finished, interrupted, truncated;
    byte_buffer state; /* the replay's, owned */
} trace_checkpoint;

/* A part is a copy of the start of a known file, so it holds nothing new. */
typedef enum { TRACE_NEW, TRACE_KNOWN, TRACE_PART } trace_match;

/* The run of that name and input, or 0. */
int64_t store_find_run(trace_store *store, const trace_names *names);
/* The same, but makes the run if there is none. */
int64_t store_add_run(trace_store *store, const trace_names *names);

/* N if the file's folder is `repeat-N`, as `record --repeat` names them, and otherwise 0. */
int64_t store_repeat_number(const char *path);
/* The same, with 1 for 0. */
int64_t store_repetition_of(const char *path);

/* Looks for this very file in the run. If it is known, sets the store's trace and the checkpoint.
 */
trace_match store_find_trace(trace_store *store, const trace_names *names, trace_scanner *scanner,
                             trace_checkpoint *checkpoint);

/* Adds the trace, and its run if need be, and sets the store's trace. */
void store_new_trace(trace_store *store, const trace_names *names, const nxp_header_record *header,
                     call_storage storage);

/* A trace goes by the name of the file that it was last continued from: the longest copy. */
void store_rename_trace(trace_store *store, const trace_names *names);

/* Also brings the trace's row up to date. */
void store_checkpoint(trace_store *store, const trace_checkpoint *checkpoint);

#endif
