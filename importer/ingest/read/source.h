/* Reads any part of a recorded file. The size is fixed at the start, since a live one grows. */
#ifndef READ_SOURCE_H
#define READ_SOURCE_H

#include "support/buffer.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    uint64_t size;
    uint64_t zeros_from; /* every byte from here to the end is 0 */
    uint64_t cached_offset;
    byte_buffer cached;
    error_info *error; /* where a failure to read is described */
    bool failed;
} trace_source;

/* Takes the file. Close the source either way. */
bool source_open(trace_source *source, FILE *file, uint64_t size, error_info *error);
void source_close(trace_source *source);

/* For a look at a few bytes of another file. One that cannot be read gives a source of no bytes. */
trace_source source_peek(const char *path, error_info *ignored);

/* Valid until the next call. NULL if they are not all in the file, or it cannot be read. */
const uint8_t *source_bytes(trace_source *source, uint64_t offset, size_t size);

/* A hash of the two ends of the first `size` bytes, which tells one file from another. */
uint64_t source_fingerprint(trace_source *source, uint64_t size);

#endif
