/* The call tree as weighted stacks, which is what the formats that hold totals are made from. */
#ifndef EXPORT_SAMPLES_H
#define EXPORT_SAMPLES_H

#include "analysis/profile/call_tree.h"
#include "output/export/export.h"

/* Starts as {0}. */
typedef struct {
    call_tree tree; /* with a root for the calls that have no stack */
    /* By kind of time and node. A procedure's add up to its self time, rounded once. */
    int64_t *self_ns[TIME_WAITING + 1];
} sample_set;

bool samples_load(loaded_run *run, const export_options *options, sample_set *samples,
                  error_info *error);
void samples_free(sample_set *samples);

/* The run's note on open frames says that totals leave them out. This adds how to change that. */
void samples_note_open_time(loaded_run *run, const export_options *options);

#endif
