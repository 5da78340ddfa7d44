/* Gives a thread one name, whether the trace or the samples recorded it. A step of samples_join. */
#ifndef SAMPLES_THREAD_NAMES_H
#define SAMPLES_THREAD_NAMES_H

#include "ingest/store/store.h"

void join_thread_names(trace_store *store, int64_t run_id);

#endif
