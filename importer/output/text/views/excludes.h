/* Writes a -profile-list file that leaves out the procedures that cost most to profile. */
#ifndef VIEWS_EXCLUDES_H
#define VIEWS_EXCLUDES_H

#include "analysis/profile/lookup.h"
#include "analysis/run.h"

typedef struct {
    uint64_t hot_calls;  /* at least this many */
    double tiny_seconds; /* and shorter than this on average, with callees */
    const char *output;  /* NULL for standard output */
} exclude_request;

bool excludes_write(const loaded_run *run, const procedure_filter *filter,
                    const exclude_request *request, error_info *error);

#endif
