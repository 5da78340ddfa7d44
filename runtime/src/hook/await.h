/* How a thread of the program waits for the writer. Where there is no writer, as under the loader
 * lock before it can start, the thread does that work itself. */
#ifndef NXP_AWAIT_H
#define NXP_AWAIT_H

#include "base/base.h"

/* The bytes that are left of the calling thread's stack. */
uintptr_t nxp_stack_room(void);

/* Waits briefly for a pass, or makes one. Returns the milliseconds that it waited in vain. */
uint64_t nxp_await_pass(void);

#endif
