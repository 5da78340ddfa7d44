/* The part of profile_load that reads samples. */
#ifndef ANALYSIS_PROFILE_SAMPLES_H
#define ANALYSIS_PROFILE_SAMPLES_H

#include "analysis/profile/profile.h"

/* The profile already lists the sampled code. */
void profile_load_samples(const run_input *input, run_profile *profile);

#endif
