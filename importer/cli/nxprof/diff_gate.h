/* The regression gate of nxprof diff. */
#ifndef NXPROF_DIFF_GATE_H
#define NXPROF_DIFF_GATE_H

#include "analysis/comparison.h"

/* Passes if the runs show that the total grew by `limit_percent` at most. */
bool diff_check_gate(const run_comparison *comparison, bool is_filtered, double limit_percent,
                     error_info *error);

#endif
