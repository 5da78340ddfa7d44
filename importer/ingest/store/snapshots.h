/* Joins the snapshots of one process, which can hold the same events.
 *
 * A call is counted by the first snapshot that is imported with it, and an open frame by the one
 * that saw it last. All of these work on the store's trace. */
#ifndef STORE_SNAPSHOTS_H
#define STORE_SNAPSHOTS_H

#include "ingest/store/store.h"
#include "nxp_trace.h"

/* The time on one thread that an earlier import has counted. */
typedef struct {
    uint64_t from, to;
    bool inherits; /* it also counted calls that began before `from` */
} counted_span;

typedef ARRAY_OF(counted_span) counted_spans;

bool store_is_snapshot(trace_store *store);

/* Sets same_as, if an earlier snapshot has the thread, which must be defined. */
void store_join_thread(trace_store *store, int64_t thread_id);
void store_load_counted(trace_store *store, int64_t thread_id, counted_spans *spans);

/* Drops the open frames that another snapshot carries on. Call it at the end of the file. */
void store_settle_open_frames(trace_store *store);

#endif
