/* Suspends a thread so that it cannot stay suspended, whatever becomes of the sampler.
 *
 * Windows 11 has an object that ends a suspension when its last handle is closed. Elsewhere a
 * second process, the guardian, resumes the thread: see guard.h. */
#ifndef SAMPLER_SUSPEND_H
#define SAMPLER_SUSPEND_H

#include "base/base.h"

/* NULL where the system has no such object. */
HANDLE suspend_make_change(HANDLE thread);
/* Suspends or resumes through that object. A second resumption fails, and does nothing. */
bool suspend_change(HANDLE change, HANDLE thread, bool suspends);
/* Only where suspend_make_change works. */
DWORD suspend_count(HANDLE thread);

#endif
