/* Writes a run as one self-contained web page, of under 10 MB whatever the run's size. */
#ifndef HTML_HTML_H
#define HTML_HTML_H

#include "analysis/run.h"

#include <stdio.h>

/* {0} gives the whole page. */
typedef struct {
    bool no_timeline;
    bool no_source;          /* give the lines' times without their text */
    const char *source_tree; /* where else to look for source files; borrowed */
} html_options;

/* Loads the run's percentiles. The caller checks `stream` for write errors. */
bool html_write(loaded_run *run, html_options options, FILE *stream, error_info *error);

#endif
