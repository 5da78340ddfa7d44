/* Makes the views of an input cover only a window of its run's time.
 *
 * A call counts if it overlaps the window, and adds only its time within. Averages, extremes and
 * percentiles are those of the whole calls. The database itself does not change. */
#ifndef INPUT_WINDOW_H
#define INPUT_WINDOW_H

#include "input/query.h"

/* Reads the request's `from` and `to` into the input, but does not yet mark it as windowed. */
bool window_parse(const input_request *request, run_input *input, error_info *error);
bool window_apply(run_input *input, error_info *error);

#endif
