/* Matches one thread's exits to its entries, by procedure and stack pointer.
 *
 * An exit can be missing, because a frame was left without unwinding. Such a frame shows when an
 * event comes from at or above its place on the stack. For the holder of the lock. */
#ifndef NXP_MATCH_H
#define NXP_MATCH_H

#include "drain/batch.h"

/* Takes up to NXP_BATCH_LENGTH raw events, and stops at a boundary, which the caller must take. */
void nxp_match(nxp_batch *batch);

/* Whether the event can concern other stacks or threads: a switch, a fiber's waking, or a break. */
bool nxp_match_is_boundary(const nxp_raw *raw);

#endif
