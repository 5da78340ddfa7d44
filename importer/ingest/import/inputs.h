/* Finds the trace files that an input stands for. */
#ifndef IMPORT_INPUTS_H
#define IMPORT_INPUTS_H

#include "support/list.h"

#include <stdint.h>

typedef ARRAY_OF(error_info) error_list;

typedef struct {
    char *path; /* the input's full path, with links followed */
    bool is_folder;
    string_list files; /* full paths, in a stable order */
    uint64_t bytes;
    error_list failures; /* one for each folder and file that was left out */
} trace_inputs;

/* Whether the name has a trace's extension. */
bool inputs_is_trace(const char *name);

/* Fails if there is no trace. Free `inputs` either way. */
bool inputs_find(const char *input, trace_inputs *inputs, error_info *error);
void inputs_free(trace_inputs *inputs);

#endif
