/* Writes a run as one self-contained web page, of under 10 MB whatever the run's size. */
#ifndef HTML_HTML_H
#define HTML_HTML_H

#include "analysis/run.h"

/* Loads the run's percentiles. The caller checks `stream` for write errors. */
bool html_write(loaded_run *run, bool with_timeline, FILE *stream, error_info *error);

#endif
