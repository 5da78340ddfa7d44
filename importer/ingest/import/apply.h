/* Hands each record of a trace to the replay or the store. Failures go to the store. */
#ifndef IMPORT_APPLY_H
#define IMPORT_APPLY_H

#include "ingest/replay/replay.h"
#include "ingest/store/traces.h"

/* Decodes into `record`, and keeps the checkpoint's counts and `finished`. */
void apply_record(trace_replay *replay, unsigned format, const scanned_record *scanned,
                  trace_record *record, trace_checkpoint *checkpoint);

/* The scanner stepped over these bytes. */
void apply_damage(trace_replay *replay, uint64_t from, uint64_t to);

#endif
