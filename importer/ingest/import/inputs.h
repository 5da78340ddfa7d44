/* Finds the trace files that an input stands for. */
#ifndef IMPORT_INPUTS_H
#define IMPORT_INPUTS_H

#include "ingest/manifest/manifest.h"
#include "support/list.h"

#include <stdint.h>

typedef ARRAY_OF(error_info) error_list;

/* A folder that `nxprof record` made. */
typedef struct {
    char *path, *parent;
    recording_identity identity;
    size_t first_file, end_file; /* its part of `files`, until inputs_keep_latest */
} input_recording;

typedef struct {
    char *path; /* the input's full path, with links followed */
    bool is_folder;
    string_list files; /* full paths, in a stable order */
    uint64_t bytes;
    error_list failures; /* one for each folder and file that was left out */
    ARRAY_OF(input_recording) recordings;
    size_t earlier_recordings; /* which inputs_keep_latest left out */
} trace_inputs;

/* Whether the name has a trace's extension. */
bool inputs_is_trace(const char *name);

/* Fails if there is no trace. Free `inputs` either way. */
bool inputs_find(const char *input, trace_inputs *inputs, error_info *error);
/* Of the recordings of one program that stand side by side, keeps only the latest. */
void inputs_keep_latest(trace_inputs *inputs);
void inputs_free(trace_inputs *inputs);

#endif
