/* Asks the system what a handle is for. */
#ifndef NXP_HANDLES_H
#define NXP_HANDLES_H

#include "base/base.h"
#include "nxp_waits.h"

/* The kind of a wait for it. This is a system call. */
nxp_wait_kind nxp_handle_kind(uint64_t handle);

/* Whether it is known to be an event that no waiter resets. The answer is kept. */
bool nxp_handle_is_manual_event(uint64_t handle);

/* The handle is closing, and another object may get its value. */
void nxp_handle_forget(uint64_t handle);

#endif
