/* A window's totals for one trace. */
#ifndef INPUT_WINDOW_TOTALS_H
#define INPUT_WINDOW_TOTALS_H

#include "input/traces.h"

/* Adds the trace's part of the input's window to the tables of totals, and its open calls to the
 * temporary table window_open_frame. `has_stalls` is of the whole run. */
bool window_add_totals(run_input *input, const run_trace *trace, bool has_stalls,
                       error_info *error);

#endif
