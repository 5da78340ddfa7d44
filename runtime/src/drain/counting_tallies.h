/* Which procedure each counter of the threads' tallies stands for, and how their counts get into
 * the trace. For the holder of the lock.
 *
 * A module has a range of counters, one for each procedure. Counters only rise, and can do so while
 * the capture is paused, so a trace gets the differences. */
#ifndef NXP_COUNTING_TALLIES_H
#define NXP_COUNTING_TALLIES_H

#include "hook/tally.h"
#include "modules/module.h"
#include "trace/output.h"

typedef struct nxp_tally_reader {
    uint64_t due_ms;                    /* when a pass next reads the tallies */
    uint64_t reading[NXP_BATCH_LENGTH]; /* one batch's counters, for the journal */
} nxp_tally_reader;

/* In the modes that count, gives a new module its counters. None of its code may be running. If
 * that fails, the module's calls still reach the writer through the rings. */
void nxp_tallies_add_module(nxp_module *module);

/* For a new capture: what has been counted until now is not part of it. */
void nxp_tallies_reset(void);

/* Reading every counter takes too long for each pass. */
bool nxp_tallies_are_due(void);

bool nxp_tally_has_changed(const nxp_thread *thread);

/* Writes the new calls of a thread that is already defined. */
void nxp_tally_take(nxp_thread *thread);

#endif
