/* Notes on debug files that gave no names or lines. */
#ifndef ANALYSIS_HEALTH_IMAGES_H
#define ANALYSIS_HEALTH_IMAGES_H

#include "analysis/health/health.h"

void health_check_images(const run_input *input, run_health *health);

#endif
