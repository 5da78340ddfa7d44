/* What a trace says of its process: which one it was, and how it ended. */
#ifndef STORE_PROCESS_H
#define STORE_PROCESS_H

#include "ingest/store/store.h"
#include "nxp_trace.h"

/* An ending holds for every trace of its process in the run, whichever is imported first. */
void store_process(trace_store *store, const nxp_process_record *process);
void store_ending(trace_store *store, const nxp_ending_record *ending);

#endif
