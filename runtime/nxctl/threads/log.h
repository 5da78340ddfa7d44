/* What has been observed and not yet written, oldest first. */
#ifndef SAMPLER_LOG_H
#define SAMPLER_LOG_H

#include "threads/threads.h"

/* Each entry is about the `ticks` that end at `time`. */
typedef struct {
    uint64_t time, ticks;
    sampled_thread *thread; /* NULL in a pause, and in the writer's time */
    frame *stack;           /* of a sample, as are the next two */
    uint32_t hold, spread;
    uint8_t kind;         /* NXP_SAMPLE_SAMPLES, _PAUSE, _MISSED or _WRITER_TIME */
    uint8_t state, flags; /* of a sample */
    uint8_t reason;       /* nxp_missed_reason */
} log_entry;

typedef struct {
    log_entry *entries;
    size_t count, capacity;
    uint64_t start; /* nothing is known of the time before */
} sample_log;

void log_add(sample_log *log, log_entry entry);
/* Forgets all before `start`, and more if the log would otherwise outgrow its bound. */
void log_trim(sample_log *log, uint64_t start);
/* Marks the threads to which it refers, and with `stacks` the frames. */
void log_mark(const sample_log *log, bool stacks);

#endif
