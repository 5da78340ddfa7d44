/* Reads one trace's rows of nxp_call back in order of id, from rows or from packed blocks.
 *
 * A scan belongs to one connection, and can be started again and again. */
#ifndef CALLS_SCAN_H
#define CALLS_SCAN_H

#include "ingest/calls/unpack.h"

/* What is wanted. The scan skips what it cheaply can, so it may give other calls too. */
typedef struct {
    int64_t trace_id;
    bool packed;
    int64_t first_id, last_id;
    int64_t from, to; /* timestamps: calls that end at or after one, and start by the other */
    const int64_t *thread_ids;  /* borrowed; NULL for all */
    const uint32_t *procedures; /* likewise */
    size_t thread_count, procedure_count;
    bool no_stacks; /* stack_id is not needed */
} scan_range;

typedef struct call_scan call_scan;

call_scan *scan_open(sqlite3 *database);
void scan_start(call_scan *scan, const scan_range *range);
/* In place of scan_next: ends the scan, and gives a bound on its calls without unpacking any. */
double scan_skip(call_scan *scan);
/* NULL at the end, and after a failure. The row lasts until the next. */
const call_row *scan_next(call_scan *scan, int64_t *id);
/* In place of that, on blocks: goes on by one event, or to the start of the next block. */
const block_unpacker *scan_step(call_scan *scan, int64_t *id);
/* SQLITE_OK, or the first failure. A block that is damaged gives SQLITE_CORRUPT. */
int scan_status_code(const call_scan *scan);
/* Accepts NULL. */
void scan_close(call_scan *scan);

#endif
