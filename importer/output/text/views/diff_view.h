/* Prints the comparison of two runs, as a table or as rows. */
#ifndef VIEWS_DIFF_VIEW_H
#define VIEWS_DIFF_VIEW_H

#include "analysis/diff/comparison.h"
#include "support/buffer.h"

/* `limit` is 0 for all rows, and `format` a FORMAT_* of text/records.h. */
void diff_print(const run_comparison *comparison, uint64_t limit, bool short_names);
void diff_write_rows(const run_comparison *comparison, bool by_wall, uint64_t limit, int format);

/* Appends one of its totals: "self time went from 1.20 s to 900 ms (-25.0%)". */
void diff_append_total(byte_buffer *out, const run_comparison *comparison,
                       const compared_total *figure);

#endif
