#include "threads/log.h"

enum { MOST_KEPT_ENTRIES = 1 << 20 };

void log_add(sample_log *log, log_entry entry)
{
    log->entries = with_room(log->entries, log->count, &log->capacity, sizeof entry);
    log->entries[log->count++] = entry;
}

void log_trim(sample_log *log, uint64_t start)
{
    size_t kept = 0;

    log->start = larger(log->start, start);
    for (size_t i = 0; i + MOST_KEPT_ENTRIES < log->count; i++)
        log->start = larger(log->start, log->entries[i].time);
    for (size_t i = 0; i < log->count; i++) {
        log_entry entry = log->entries[i];

        if (entry.time <= log->start)
            continue;
        entry.ticks = smaller(entry.ticks, entry.time - log->start);
        log->entries[kept++] = entry;
    }
    log->count = kept;
}

void log_mark(const sample_log *log, bool stacks)
{
    for (size_t i = 0; i < log->count; i++) {
        if (log->entries[i].thread)
            log->entries[i].thread->is_marked = true;
        if (stacks)
            frames_mark(log->entries[i].stack);
    }
}
