/* What nxprof diff says of the comparison of two runs: its table, and the verdict of its gate. */
#ifndef VIEWS_DIFF_VIEW_H
#define VIEWS_DIFF_VIEW_H

#include "analysis/diff/comparison.h"
#include "support/buffer.h"

/* `limit` is 0 for all rows. */
void diff_print(const run_comparison *comparison, bool by_wall, uint64_t limit);

/* One of its totals: "self time went from 1.20 s to 900 ms (-25.0%)". */
const char *diff_describe_total(const run_comparison *comparison, const compared_total *figure);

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
