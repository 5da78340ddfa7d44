/* In flight mode: what a thread remembers of the events that its ring has overwritten.
 *
 * A frame that is still open has had no later event at or above its place on the stack. So only
 * such events are kept, which needs no look at their sites. drain/inherit.c makes frames of them.
 */
#ifndef NXP_PAST_H
#define NXP_PAST_H

#include "hook/raw.h"

/* Both versions' events lie in the thread's region, after the room for its largest ring. */
enum { NXP_PAST_EVENTS = 4096, NXP_PASTS_SIZE = 2 * NXP_PAST_EVENTS * sizeof(nxp_raw) };

typedef struct nxp_past {
    uint64_t position;     /* the ring is whole from here on */
    uint64_t running_base; /* of the stack that ran there, or 0 */
    uint64_t base; /* of the one stack that `events` are of: the first that the thread ran */
    uint32_t count;
    uint32_t cut_depth; /* if not 0, events from this far down the stack found no room */
    nxp_raw *events;    /* outermost first */
} nxp_past;

/* The thread makes the next version beside the current one, which a snapshot may be reading. */
typedef struct nxp_pasts {
    _Atomic uint64_t count;
    nxp_past versions[2];
} nxp_pasts;

struct nxp_thread;

/* For the thread itself, before it overwrites the events up to `position`. */
void nxp_past_absorb(struct nxp_thread *thread, uint64_t position);
void nxp_past_free(nxp_pasts *pasts);

NXP_INLINE const nxp_past *nxp_past_current(const nxp_pasts *pasts)
{
    return &pasts->versions[pasts->count % 2];
}

#endif
