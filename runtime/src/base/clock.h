/* The trace's clock: the TSC where it is invariant, and otherwise QueryPerformanceCounter. */
#ifndef NXP_CLOCK_H
#define NXP_CLOCK_H

#include "base/base.h"
#include "nxp_trace.h"

typedef struct nxp_clock {
    nxp_clock_kind kind;
    uint64_t qpc_frequency;
    uint64_t frequency;     /* 0 until nxp_clock_calibrate */
    nxp_clock_record first; /* taken at start-up */
} nxp_clock;

void nxp_clock_init(void);

/* Measures the frequency over the time since start-up, and spins until that is a millisecond. */
void nxp_clock_calibrate(void);

/* Finer than GetTickCount64, which steps by a timer tick. */
uint64_t nxp_clock_ms(void);

/* As FILETIMEs. */
uint64_t nxp_clock_utc(void);
uint64_t nxp_clock_process_creation(void);

uint64_t nxp_clock_now(void);
nxp_clock_record nxp_clock_pair(void);
uint64_t nxp_clock_ticks_of_ns(uint64_t ns);
uint64_t nxp_clock_ns_of_ticks(uint64_t ticks);

#endif
