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

/* Looks among the run's traces or sample files for the scanner's, by its contents. With
 * TRACE_KNOWN,
 * `*id` is its row. Fails the store if the run holds another file under the name. */
trace_match store_match_file(trace_store *store, const trace_names *names, trace_scanner *scanner,
                             int64_t *id);
/* Of the store's trace. */
void store_read_checkpoint(trace_store *store, trace_checkpoint *checkpoint);

/* Adds the trace, and its run if need be, and sets the store's trace. */
void store_new_trace(trace_store *store, const trace_names *names, const nxp_header_record *header,
                     call_storage storage);

/* Takes back the frames that were open only because the file ended, and gives the trace the name of
 * the file that it continues from: the longest copy. */
void store_continue_trace(trace_store *store, const trace_names *names);

/* Also brings the trace's row up to date. */
void store_checkpoint(trace_store *store, const trace_checkpoint *checkpoint);

/* clock.c */
void store_clock_reading(trace_store *store, uint64_t time, uint64_t qpc);
/* Sets clock_frequency from the first and last readings. If they are too close together, or the
 * clock has stepped back, the header's estimate is the better one. */
void store_clock_frequency(trace_store *store, const nxp_header_record *header, bool stepped_back);

/* process.c. An ending holds for every trace of its process in the run, whichever came first. */
void store_process(trace_store *store, const nxp_process_record *process);
void store_ending(trace_store *store, const nxp_ending_record *ending);

#endif
