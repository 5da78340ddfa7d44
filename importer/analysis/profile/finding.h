/* The sentence that says where a run's time goes, when a ranking by own time does not show it. */
#ifndef ANALYSIS_FINDING_H
#define ANALYSIS_FINDING_H

#include "analysis/profile/profile.h"

/* Returns the sentence, or NULL. It names one of `among`. */
const char *finding_describe(const run_profile *profile, const procedure_list *among);

#endif
