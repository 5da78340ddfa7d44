/* Shows a long import's progress, rate and time left, if standard error is a terminal. */
#ifndef IMPORT_PROGRESS_H
#define IMPORT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* As {0} it shows nothing. */
typedef struct {
    bool enabled;
    uint64_t total_bytes, read_bytes, calls;
    uint64_t start_ns, next_ns;
    int shown_width;
} import_progress;

void progress_start(import_progress *progress, uint64_t total_bytes);
void progress_advance(import_progress *progress, uint64_t bytes, uint64_t calls);
/* Takes bytes that need no reading out of the total. */
void progress_skip(import_progress *progress, uint64_t bytes);
/* Call it before printing anything else. */
void progress_clear(import_progress *progress);

#endif
