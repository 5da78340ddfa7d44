/* Imports one trace into an open database, from where the last import of it stopped. */
#ifndef IMPORT_TRACE_H
#define IMPORT_TRACE_H

#include "ingest/import/progress.h"
#include "ingest/store/traces.h"

/* All borrowed. */
typedef struct {
    trace_names names;
    trace_scanner *scanner; /* just opened, with the store's error */
    trace_store *store;
    import_progress *progress;
    call_storage storage; /* for a new trace: one that is known keeps its first choice */
    uint64_t commit_bytes, cache_bytes; /* 0 for the defaults */
} trace_request;

typedef struct {
    trace_match match;
    bool changed; /* the file held something new */
    call_storage storage;
    uint64_t calls; /* committed this time */
} trace_outcome;

/* What was committed before a failure stays. Reset the store afterwards. */
bool import_trace(const trace_request *request, trace_outcome *outcome);

#endif
