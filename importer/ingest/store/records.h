/* Writes the rows that come from a trace's records, and joins those of overlapping snapshots. */
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "ingest/read/record.h"
#include "ingest/store/store.h"

/* What changes in a thread's row as its blocks are read. */
typedef struct {
    uint64_t seen; /* whether the two times are set */
    uint64_t first_time, last_time;
    uint64_t first_fiber; /* plus 1, or 0 for none */
    uint64_t stall_count, stall_ticks, lost_events;
} thread_activity;

/* These three return false if the id was defined before. The first definition stays. */
bool store_text(trace_store *store, uint32_t id, const char *text);
bool store_module(trace_store *store, const trace_record *record);
bool store_procedure(trace_store *store, const trace_record *record);
/* Returns true if the procedure had no row, and so got one with a stand-in name. */
bool store_stand_in_procedure(trace_store *store, uint32_t source_id);
/* namesakes.c. Keeps apart static functions of one image that have the same stable id, as when one
 * source is compiled twice. In order of address the first keeps the id, and the others get ids made
 * from it and their places, which are the same in every trace of the image. */
void store_separate_namesakes(trace_store *store);
/* A copy for the caller to free. */
char *store_procedure_name(trace_store *store, uint32_t source_id);
void store_unload(trace_store *store, const nxp_unload_record *unload);

/* Returns the row of a thread about which nothing else is known yet. */
int64_t store_new_thread(trace_store *store, uint32_t source_id);
void store_thread_definition(trace_store *store, int64_t thread_id, const trace_record *record);
void store_thread_name(trace_store *store, int64_t thread_id, const char *name);
void store_thread_activity(trace_store *store, int64_t thread_id, const thread_activity *activity,
                           bool ended);
/* Windows's id, or 0 if it is not known. */
int64_t store_system_thread_id(trace_store *store, uint32_t source_id);

void store_gap(trace_store *store, const nxp_gap_record *gap, uint32_t format2_flags);
void store_counting(trace_store *store, const trace_record *record);
void store_exception(trace_store *store, const nxp_exception_record *exception);
void store_open_wait(trace_store *store, const nxp_open_wait_record *wait); /* waits.c */
void store_end(trace_store *store, const nxp_end_record *end, bool has_reason);

/* The time on one thread that an earlier import has counted. */
typedef struct {
    uint64_t from, to;
    bool inherits; /* it also counted calls that began before `from` */
} counted_span;

typedef ARRAY_OF(counted_span) counted_spans;

/* snapshots.c. These work on the store's trace. */
bool store_is_snapshot(trace_store *store);

/* Sets same_as, if an earlier snapshot has the thread, which must be defined. */
void store_join_thread(trace_store *store, int64_t thread_id);
void store_load_counted(trace_store *store, int64_t thread_id, counted_spans *spans);

/* Drops the open frames that another snapshot carries on. Call it at the end of the file. */
void store_settle_open_frames(trace_store *store);

#endif
