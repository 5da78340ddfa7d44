/* Makes the views of an input cover only a window of its run's time.
 *
 * A call counts if it overlaps the window, and adds only its time within. Averages, extremes and
 * percentiles are those of the whole calls. The database itself does not change. */
#ifndef INPUT_WINDOW_H
#define INPUT_WINDOW_H

#include "input/traces.h"

/* Reads the request's `from` and `to` into the input, but does not yet mark it as windowed. */
bool window_parse(const input_request *request, run_input *input, error_info *error);
bool window_apply(run_input *input, error_info *error);

/* Adds the trace's part of the input's window to the tables of totals, and its open calls to the
 * temporary table window_open_frame. `has_stalls` is of the whole run. */
bool window_add_totals(run_input *input, const run_trace *trace, bool has_stalls,
                       error_info *error);

#endif
