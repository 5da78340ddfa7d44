/* Prints the comparison of two runs. */
#ifndef VIEWS_DIFF_VIEW_H
#define VIEWS_DIFF_VIEW_H

#include "analysis/diff/comparison.h"
#include "support/buffer.h"

/* `limit` is 0 for all rows. */
void diff_print(const run_comparison *comparison, bool by_wall, uint64_t limit);

/* Appends one of its totals: "self time went from 1.20 s to 900 ms (-25.0%)". */
void diff_append_total(byte_buffer *out, const run_comparison *comparison,
                       const compared_total *figure);

#endif
