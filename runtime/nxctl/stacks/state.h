/* What a stack's top frame says of its thread's state. */
#ifndef SAMPLER_STATE_H
#define SAMPLER_STATE_H

#include "stacks/frames.h"

/* Whether the frame is the stub of a system call, beneath which a thread can run or be blocked. */
bool state_is_system_call(const frame *top);
/* Whether that call does nothing but wait. */
bool state_is_wait(const frame *top);

/* Whether the whole stack is the system's own work of starting the process or the thread. */
bool state_is_start_up(const frame *top);

#endif
