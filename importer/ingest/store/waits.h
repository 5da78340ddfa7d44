/* Stores a trace's waits, and the calls that made its threads. */
#ifndef STORE_WAITS_H
#define STORE_WAITS_H

#include "ingest/replay/payloads.h"
#include "nxp_waits.h"

extern const payload_reader waits_reader;

void waits_add_open(trace_replay *replay, const nxp_open_wait_record *wait);

#endif
