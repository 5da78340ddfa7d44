#include "sampling/feed.h"

#include <stdatomic.h>
#include <string.h>

enum { OFFSET_MS = 1000 };

nxp_feed *feed_map(const wchar_t *path)
{
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    HANDLE section = file == INVALID_HANDLE_VALUE
                         ? NULL
                         : CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, 0, NULL);
    nxp_feed *feed = section ? MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, sizeof *feed) : NULL;

    if (!feed)
        text_error(GetLastError(), "cannot read the kernel's samples, so holds take their place");
    close_handle(section);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return feed;
}

/* Which of Linux's clocks is ours depends on Wine's version. Both sides have the TSC. */
static void learn_offset(feed_reader *reader, const nxp_feed_clock *clock)
{
    uint64_t before = clock_now(), tsc = __builtin_ia32_rdtsc(), after = clock_now();
    double ns_per_cycle = (double)(clock->ns - reader->shared->first_ns) /
                          (double)(clock->tsc - reader->shared->first_tsc);
    uint64_t ns = clock->ns + (uint64_t)((double)(tsc - clock->tsc) * ns_per_cycle);
    bool was_preempted = after - before > clock_us(20);

    if (reader->offset_due && was_preempted)
        return;
    reader->offset = (int64_t)(before + (after - before) / 2 - clock_ns(ns));
    reader->offset_due = was_preempted ? after : after + clock_ms(OFFSET_MS);
}

static uint64_t time_of(const feed_reader *reader, uint64_t ns)
{
    return clock_ns(ns) + (uint64_t)reader->offset;
}

typedef enum { COPIED, AT_END, OVERRUN } copy_result;

/* Of another process's sample, only the head is copied. */
static copy_result copy_record(feed_reader *reader, uint32_t process)
{
    const nxp_feed *feed = reader->shared;
    const uint8_t *bytes = feed->ring + reader->place % NXP_FEED_BYTES;
    size_t left = NXP_FEED_BYTES - reader->place % NXP_FEED_BYTES;
    nxp_feed_record *record = &reader->current.record;

    /* Pairs with the writer's release. */
    if (reader->place >= atomic_load_explicit(&feed->end, memory_order_acquire))
        return AT_END;
    memcpy(record, bytes, smaller(sizeof *record, left));

    size_t size = record->size;
    if (record->kind == NXP_FEED_CLOCK ||
        (record->kind == NXP_FEED_SAMPLE && record->process == process))
        memcpy(record, bytes, smaller(smaller(size, left), sizeof reader->current));
    /* Pairs with the writer's fence: it moves `oldest` before it writes over a record. */
    atomic_thread_fence(memory_order_acquire);
    return reader->place < atomic_load_explicit(&feed->oldest, memory_order_relaxed) || !size ||
                   size > left
               ? OVERRUN
               : COPIED;
}

bool feed_search(feed_reader *reader, uint32_t process, uint64_t time, bool *is_there)
{
    nxp_feed_clock latest = {0};

    *is_there = false;
    reader->place = reader->shared->oldest;
    for (; copy_record(reader, 0) == COPIED; reader->place += reader->current.record.size) {
        if (reader->current.record.kind == NXP_FEED_CLOCK)
            latest = reader->current.clock;
        else if (reader->current.record.kind > NXP_FEED_GAP)
            *is_there |= reader->current.record.process == process;
    }
    reader->place = reader->shared->oldest;
    if (!latest.ns)
        return false;
    learn_offset(reader, &latest);
    return *is_there || time_of(reader, latest.record.ns) >= time;
}

bool feed_next(feed_reader *reader, uint32_t process, uint64_t limit, uint64_t *time,
               uint64_t *gap_start)
{
    nxp_feed_record *record = &reader->current.record;

    for (copy_result result; (result = copy_record(reader, process)) != AT_END;) {
        *gap_start = reader->last_time;
        if (result == OVERRUN && !reader->last_time) {
            reader->place = reader->shared->oldest;
            continue;
        }
        if (result == OVERRUN) { /* threads' clocks can bridge a gap only up to the present */
            reader->place = reader->shared->end;
            record->kind = NXP_FEED_GAP;
            *time = reader->through = reader->last_time = clock_now();
            return true;
        }
        if (record->kind == NXP_FEED_PADDING) {
            reader->place += record->size;
            continue;
        }
        *time = larger(time_of(reader, record->ns), reader->last_time);
        reader->through = smaller(*time, limit);
        if (*time > limit && record->kind != NXP_FEED_GAP)
            return false;
        reader->place += record->size;
        reader->last_time = *time;
        if (record->kind == NXP_FEED_CLOCK && *time >= reader->offset_due)
            learn_offset(reader, &reader->current.clock);
        if (record->kind == NXP_FEED_GAP ||
            (record->kind != NXP_FEED_CLOCK && record->process == process))
            return true;
    }
    return false;
}

void feed_vote(feed_reader *reader, bool is_paused)
{
    _Atomic uint32_t *vote = is_paused ? &reader->shared->paused : &reader->shared->active;

    ++*vote;
    feed_leave(reader);
    reader->vote = vote;
}

void feed_leave(feed_reader *reader)
{
    if (reader->vote)
        --*reader->vote;
    reader->vote = NULL;
}
