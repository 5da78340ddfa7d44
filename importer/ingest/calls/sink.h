/* Where the replay's single calls go: into rows, into packed blocks, or nowhere.
 *
 * Every store numbers calls alike, so the choice never shows in nxp_call. Failures go to the
 * store. */
#ifndef CALLS_SINK_H
#define CALLS_SINK_H

#include "ingest/calls/block.h"

typedef enum { CALLS_AS_ROWS, CALLS_PACKED, CALLS_NONE } call_storage;

typedef struct call_sink call_sink;

/* The replay does only the work for the functions that are not NULL. */
struct call_sink {
    void (*add_call)(call_sink *sink, const call_row *call);
    void (*add_block)(call_sink *sink, const packed_block *block);
    trace_store *store;
    int64_t first_id, next_id; /* of the transaction's calls */
    bool rows_moved;           /* nxp_call is the virtual table, and the rows are in nxp_call_row */
    byte_buffer scratch;
};

/* Call it in each transaction, before the first call. The sink starts as {0}. */
void sink_begin(call_sink *sink, trace_store *store, call_storage storage);
/* Gives the store's trace the range of its calls. Call it before each commit. */
void sink_save(call_sink *sink);
void sink_free(call_sink *sink);

/* Whether the database has been readied for packed calls. */
bool sink_has_packed(trace_store *store);

#endif
