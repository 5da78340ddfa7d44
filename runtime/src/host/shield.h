/* Keeps the runtime's threads from running the program's code as they start and end.
 *
 * The loader tells every image of every thread, through its TLS callbacks and its entry point, and
 * so runs thread_local constructors and DllMains, perhaps before the program's globals exist.
 * Windows documents no way to make a thread without that. So resident functions take those places,
 * and pass on every notice but those of our threads. The system's own DLLs are left alone. */
#ifndef NXP_SHIELD_H
#define NXP_SHIELD_H

#include "base/base.h"

/* Covers the images that are loaded now. The caller holds the loader lock. */
void nxp_shield_raise(void);

#endif
