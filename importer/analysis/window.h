/* Makes the views of an input cover only a window of its run's time.
 *
 * A call counts if it overlaps the window, and adds only its time within. Averages, extremes and
 * percentiles are those of the whole calls. The database itself does not change. */
#ifndef ANALYSIS_WINDOW_H
#define ANALYSIS_WINDOW_H

#include "analysis/health.h"

/* Reads the request's `from` and `to` into the input, but does not yet mark it as windowed. */
bool window_parse(const input_request *request, run_input *input, error_info *error);
bool window_apply(run_input *input, error_info *error);

/* Adds what a window cannot show. It adds nothing if the input has none. */
void window_add_notes(const run_input *input, run_health *health);

#endif
