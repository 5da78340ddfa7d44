/* Records the waits that block, and what ended them: see nxp_waits.h. */
#ifndef NXP_RUNTIME_WAITS_H
#define NXP_RUNTIME_WAITS_H

#include "base/base.h"

/* Under the loader lock, for each module. The second adds its hooks. */
bool nxp_waits_init(void);
void nxp_waits_join(void);

/* The calling thread has left the program's code for good. */
void nxp_waits_thread_ending(void);

#endif
