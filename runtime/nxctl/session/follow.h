/* Finds the processes to sample, and starts a target for each. */
#ifndef SAMPLER_FOLLOW_H
#define SAMPLER_FOLLOW_H

#include "session/target.h"

/* Follows the process and its descendants, until they have ended or the session is stopped. A
 * watching session has no such process, and takes each new one whose NEXUS_PROFILE_DIR is its
 * folder. Failures are printed. */
bool follow_processes(sample_session *session, DWORD process_id);
/* Stops the session, from any thread. A watching one first gives the children of its program a
 * moment to end. */
void follow_finish(sample_session *session);

#endif
