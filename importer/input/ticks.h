/* Turns ticks into nanoseconds with integers. In floating point, that was a third of a pass over
 * all calls. */
#ifndef INPUT_TICKS_H
#define INPUT_TICKS_H

#include "input/quantity.h"

#include <math.h>

/* The nanoseconds of a tick. The fraction is in units of 2^-64. */
typedef struct {
    uint64_t whole, fraction;
} tick_scale;

static inline tick_scale tick_scale_of(double ticks_per_second)
{
    double ns = fmin(fmax(1e9 / ticks_per_second, 0), (double)LATEST_NS);

    return (tick_scale){(uint64_t)ns, (uint64_t)ldexp(ns - floor(ns), 64)};
}

/* Rounded, and at most LATEST_NS. */
static inline int64_t ticks_to_ns(tick_scale scale, uint64_t ticks)
{
    uint64_t ns = (uint64_t)(((__uint128_t)ticks * scale.fraction + (UINT64_C(1) << 63)) >> 64);
    uint64_t whole = 0;

    /* A tick of the TSC is under a nanosecond. */
    if (scale.whole && (__builtin_mul_overflow(ticks, scale.whole, &whole) ||
                        __builtin_add_overflow(ns, whole, &ns)))
        return LATEST_NS;
    return ns < LATEST_NS ? (int64_t)ns : LATEST_NS;
}

#endif
