/* Takes events with a payload from a ring to the trace. For the holder of the lock.
 *
 * The texts and definitions that an event refers to are records of their own, which can only be
 * written between batches. So an event that needs one is the first of its batch. */
#ifndef NXP_PAYLOADS_H
#define NXP_PAYLOADS_H

#include "drain/batch.h"

/* Whether the event is a payload that refers to something the trace does not have yet. */
bool nxp_payloads_need_records(const nxp_raw *raw);

/* Writes those records for the thread's next event. */
void nxp_payloads_prepare(const nxp_thread *thread);

void nxp_payloads_emit(nxp_batch *batch, const nxp_raw *raw);

/* After a pass that began at `time` and left nothing older: says so, if that is of use. */
void nxp_payloads_settle(uint64_t time);

#endif
