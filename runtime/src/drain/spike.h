/* Watches for slow calls of the procedure that NEXUS_PROFILE_SPIKE names. For the holder of the
 * lock. */
#ifndef NXP_SPIKE_H
#define NXP_SPIKE_H

#include "hook/thread.h"
#include "modules/module.h"

typedef struct nxp_spike {
    uint64_t limit_ticks; /* 0 while nothing is watched */
    bool name_found;
    /* The slowest call that no snapshot has yet been taken for, if `ticks` is not 0. */
    uint64_t ticks;
    uint64_t start;
} nxp_spike;

/* Marks the procedures of a prepared module that have the name. */
void nxp_spike_watch(nxp_module *module);

/* A stall does not make a call slow, or each snapshot would cause the next. */
void nxp_spike_note_stall(nxp_thread *thread, uint64_t start, uint64_t end);
void nxp_spike_note_call(const nxp_thread *thread, uint64_t start, uint64_t end);

#endif
