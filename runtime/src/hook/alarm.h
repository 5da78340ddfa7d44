/* How a thread that may be about to end the process has the events written first. The writer does
 * the work, in host/crash.c, because a faulting thread may have no stack left. */
#ifndef NXP_ALARM_H
#define NXP_ALARM_H

#include "base/base.h"
#include "nxp_trace.h"

typedef enum nxp_alarm_state {
    NXP_ALARM_IDLE,
    NXP_ALARM_CLAIMED, /* by a thread that is filling in the cause */
    NXP_ALARM_PENDING,
} nxp_alarm_state;

typedef struct nxp_alarm {
    _Atomic nxp_alarm_state state;
    _Atomic uint64_t served;
    nxp_exception_record exception; /* the code is 0 for a fatal call */
} nxp_alarm;

/* Returns once the writer has served it, or has stalled. */
void nxp_alarm_raise(DWORD code, uintptr_t address);

/* The flush hook's work. */
void nxp_alarm_fatal_call(const uintptr_t *slot);

#endif
