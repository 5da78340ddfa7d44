/* Takes the time for which a sampler held a thread out of that thread's calls, as a stall.
 *
 * The sampler cannot know just when the thread stopped or woke. So a hold belongs to the gap
 * between two events in which its middle falls, and is cut to that gap. For the holder of the lock.
 */
#ifndef NXP_HOLDS_H
#define NXP_HOLDS_H

#include "drain/batch.h"

/* For a batch that has taken nothing yet. Returns where it must stop, which is the first event
 * after the thread's next hold. If that is `first`, this has emitted the hold, and the batch is
 * over. */
const nxp_raw *nxp_holds_limit(nxp_batch *batch, const nxp_raw *first, const nxp_raw *end);

#endif
