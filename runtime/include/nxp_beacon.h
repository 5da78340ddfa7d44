/* Contract: what the runtime and a sampler in another process tell each other.
 *
 * The beacon is a named section. Whichever side comes first makes it, full of zeros, and the other
 * opens it. Neither side trusts what it reads there. A new layout gets a new name. */
#ifndef NXP_BEACON_H
#define NXP_BEACON_H

#include <stdint.h>

#define NXP_BEACON_PREFIX "Local\\nxprof-beacon-1-" /* then the process id, in decimal */

/* A sampler that watches for new processes owns an event of this name. Then comes, in decimal, the
 * nxp_hash of their NEXUS_PROFILE_DIR in UTF-16. A runtime that finds the event sets it as it
 * starts, and waits for `noticed`. That is the only wait of either side for the other. */
#define NXP_WATCHER_PREFIX "Local\\nxprof-watcher-1-"
/* Meanwhile the runtime owns an event of this name, which the sampler sets after `noticed`. Then
 * comes the process id, in decimal. */
#define NXP_NOTICED_PREFIX "Local\\nxprof-noticed-1-"
enum { NXP_WATCHER_WAIT_MS = 2000 };

enum { NXP_BEACON_THREADS = 8, NXP_BEACON_HOLDS = 1 << 14 };

/* The time for which the sampler kept a thread suspended, on the clock that the beacon names. */
typedef struct nxp_hold {
    uint64_t start;
    uint64_t end;
    uint32_t system_thread_id;
    uint32_t reserved;
} nxp_hold;

typedef struct nxp_beacon {
    /* Written by the runtime. `status` is written last. */
    _Atomic uint32_t status;    /* an nxp_status, or 0 until a runtime has started */
    uint32_t mode;              /* nxp_mode */
    uint32_t clock;             /* nxp_clock_kind */
    uint32_t keep_ms;           /* NEXUS_PROFILE_KEEP, or 0 */
    _Atomic uint32_t capture;   /* counts Starts, as nxp_process_record does */
    _Atomic uint32_t snapshots; /* counts those that were written, for any cause */
    /* The ids of the runtime's own threads, each stored before its thread first runs. 0 is none. */
    _Atomic uint32_t own_threads[NXP_BEACON_THREADS];

    /* Written by the sampler. Hold N is holds[N % NXP_BEACON_HOLDS]. The sampler stores a hold and
     * then the count before it resumes the thread, so the runtime sees the hold before any event
     * that follows it. */
    _Alignas(64) _Atomic uint32_t sampler_process_id; /* claimed by a swap: one sampler at a time */
    _Atomic uint32_t noticed;
    _Atomic uint64_t hold_count;
    nxp_hold holds[NXP_BEACON_HOLDS];
} nxp_beacon;

#endif
