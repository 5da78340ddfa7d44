/* What every command loads: the input, its health and its procedures. */
#ifndef ANALYSIS_RUN_H
#define ANALYSIS_RUN_H

#include "analysis/health.h"
#include "analysis/profile.h"

/* Starts as {0}. */
typedef struct {
    run_input input;
    run_health health;
    run_profile profile;
} loaded_run;

bool run_load(const input_request *request, loaded_run *run, error_info *error);
/* Safe after a failure, and on {0}. */
void run_close(loaded_run *run);

/* The run's name, or the last part of one that is a full path. */
const char *run_title(const loaded_run *run);

#include "output/text/summary.h" /* until output/html includes it itself */

#endif
