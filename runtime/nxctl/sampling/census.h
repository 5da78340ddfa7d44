/* Compares the process's processor time with its threads'. The difference is the last moments of
 * threads whose clocks went with them, and threads that came and went between two rounds. */
#ifndef SAMPLER_CENSUS_H
#define SAMPLER_CENSUS_H

#include "sampling/sampler.h"

/* Also logs the time of the runtime's own threads, and settles and retires those that have ended.
 */
void census_take(sampler *state);

#endif
