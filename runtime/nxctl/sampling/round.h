/* The rounds of sampling: which threads are looked at and held, and when. */
#ifndef SAMPLER_ROUND_H
#define SAMPLER_ROUND_H

#include "sampling/sampler.h"

/* Returns when the next round is due. */
uint64_t round_run(sampler *state);

#endif
