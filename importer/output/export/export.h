/* One writer for each format. They stream to `out`, whose errors are the caller's to check, and add
 * a note to the run's health for whatever they leave out. Times are whole nanoseconds. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "analysis/run.h"
#include "output/export/timeline.h"

#include <stdio.h>

typedef struct {
    timeline_options timeline; /* for the timelines */
    time_kind time;            /* for the others */
    bool with_open;            /* add the self time of open frames */
    uint64_t max_depth;        /* for folded and pprof; 0 for no limit */
} export_options;

bool export_folded(loaded_run *run, const export_options *options, FILE *out, error_info *error);
bool export_pprof(loaded_run *run, const export_options *options, FILE *out, error_info *error);
bool export_callgrind(loaded_run *run, const export_options *options, FILE *out, error_info *error);
bool export_speedscope(loaded_run *run, const export_options *options, FILE *out,
                       error_info *error);
bool export_speedscope_totals(loaded_run *run, const export_options *options, FILE *out,
                              error_info *error);
bool export_chrome(loaded_run *run, const export_options *options, FILE *out, error_info *error);

#endif
