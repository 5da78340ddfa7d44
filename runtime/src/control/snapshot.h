/* Writes the history as a trace, and decides when a slow call causes that. For the holder of the
 * lock. */
#ifndef NXP_SNAPSHOT_H
#define NXP_SNAPSHOT_H

#include "base/base.h"
#include "nxp_trace.h"

typedef struct nxp_snapshots {
    uint64_t next_spike_ms; /* the earliest time for the next spike snapshot */
    unsigned spike_count;
    bool owed; /* one is being written, or was when its thread was killed */
    bool told_of_short_history;
} nxp_snapshots;

/* `describe_cause` adds records after the events, and can be NULL. */
bool nxp_snapshot_take(nxp_end_reason reason, void (*describe_cause)(void));

/* After each pass while the trace is kept in memory, and once a capture has ended. */
void nxp_snapshot_tend(void);
void nxp_snapshot_at_end(void);

/* For a snapshot whose thread was killed, as by an exit: writes it anew. */
void nxp_snapshot_redo(void);

#endif
