/* Brings a module to the state that all instrumented modules of the process share.
 *
 * Each module has its own copy of the runtime's code, and runs it on this state, which belongs to
 * no module and lasts as long as the process. */
#ifndef NXP_SHARED_H
#define NXP_SHARED_H

#include "base/base.h"

/* Finds the state, or makes it, and points each layer at its part. The caller holds the loader
 * lock. */
bool nxp_shared_join(void);

#endif
