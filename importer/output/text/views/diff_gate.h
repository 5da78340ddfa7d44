/* The regression gate of nxprof diff. */
#ifndef VIEWS_DIFF_GATE_H
#define VIEWS_DIFF_GATE_H

#include "analysis/diff/comparison.h"

typedef struct {
    double limit_percent;
    bool is_filtered;
    bool judges_total, judges_elapsed; /* one or both */
} gate_request;

/* Passes if the runs show growth of `limit_percent` at most. */
bool diff_check_gate(const run_comparison *comparison, const gate_request *gate, error_info *error);
/* Its last step, for runs that are known to be whole. */
bool diff_give_verdict(const run_comparison *comparison, const gate_request *gate,
                       error_info *error);

#define CANNOT_JUDGE ", so the gate cannot judge"

#endif
