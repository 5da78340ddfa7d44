/* Where a thread counts untimed calls: one counter for each procedure of every module.
 *
 * The code in an entry site (see modules/counter.h) finds the counters through a TLS slot, and
 * checks no bound. So every tally grows before a new module's code can run. Only the thread writes
 * its counters. A thread that has none records its calls in its ring, and the writer counts them.
 */
#ifndef NXP_TALLY_H
#define NXP_TALLY_H

#include "hook/thread.h"

enum { NXP_TALLY_CAPACITY = 1 << 22 };

/* Only the start of each array is committed. */
typedef struct nxp_tally {
    volatile uint64_t counters[NXP_TALLY_CAPACITY];
    uint64_t
        taken[NXP_TALLY_CAPACITY]; /* the writer's: how much of each counter is accounted for */
} nxp_tally;

typedef struct nxp_tallies {
    _Atomic size_t size; /* of the counters in use, in bytes and whole pages */
    _Atomic bool wanted; /* some procedure is being counted */
    DWORD tls_index;
    uint32_t teb_offset; /* of that slot, or 0 if the process has none in the TEB itself */
} nxp_tallies;

/* For the calling thread, out of the rings' budget. Neither takes a lock. The first gets the memory
 * as the thread begins, so that the second makes no system call: see nxp_region_reserve. */
bool nxp_tally_prepare(nxp_thread *thread);
bool nxp_tally_create(nxp_thread *thread);
void nxp_tally_free(nxp_thread *thread);

/* For the holder of the lock: gives every tally, and each later one, at least this many counters.
 */
bool nxp_tallies_grow(size_t count);

#endif
