/* Keeps a trace's clock readings, and refines its frequency from them. */
#ifndef STORE_CLOCK_H
#define STORE_CLOCK_H

#include "ingest/store/store.h"
#include "nxp_trace.h"

void store_clock_reading(trace_store *store, uint64_t time, uint64_t qpc);

/* Sets clock_frequency from the first and last readings. If they are too close together, or the
 * clock has stepped back, the header's estimate is the better one. */
void store_clock_frequency(trace_store *store, const nxp_header_record *header, bool stepped_back);

#endif
