/* Keeps a histogram over just the range of buckets that is in use, and the slowest calls. */
#include "ingest/replay/durations.h"

#include "ingest/store/totals.h"

#include <string.h>

enum { OCTAVE = 1 << BUCKET_BITS };

size_t durations_widen(duration_spread *spread, uint32_t bucket)
{
    uint32_t first = bucket / OCTAVE * OCTAVE, end = first + OCTAVE;
    uint32_t old_first = spread->counts ? spread->first_bucket : first;
    uint32_t old_count = spread->bucket_count;

    first = old_first < first ? old_first : first;
    end = old_first + old_count > end ? old_first + old_count : end;

    uint32_t *counts = memory_alloc(end - first, sizeof *counts);

    if (spread->counts)
        memcpy(counts + (old_first - first), spread->counts, old_count * sizeof *counts);
    free(spread->counts);
    spread->counts = counts;
    spread->first_bucket = first;
    spread->bucket_count = end - first;
    return (spread->bucket_count - old_count) * sizeof *counts;
}

/* The list is slowest first, and the earlier of two equal calls comes first. */
size_t durations_add_slow(duration_spread *spread, const slow_call_row *call)
{
    size_t old_capacity = spread->slowest.capacity;

    if (spread->slowest.count < SLOW_CALLS_KEPT)
        ARRAY_RESIZE(&spread->slowest, spread->slowest.count + 1);

    slow_call_row *calls = spread->slowest.items;
    size_t at = spread->slowest.count - 1;

    for (; at > 0 && calls[at - 1].inclusive_ticks < call->inclusive_ticks; at--)
        calls[at] = calls[at - 1];
    calls[at] = *call;
    if (spread->slowest.count == SLOW_CALLS_KEPT)
        spread->slow_ticks = (uint64_t)calls[SLOW_CALLS_KEPT - 1].inclusive_ticks + 1;
    return (spread->slowest.capacity - old_capacity) * sizeof *calls;
}

static uint64_t bucket_low_ticks(uint32_t bucket)
{
    return bucket < OCTAVE ? bucket : (uint64_t)(OCTAVE + bucket % OCTAVE) << (bucket / OCTAVE - 1);
}

bool durations_flush(duration_spread *spread, trace_store *store, uint32_t procedure)
{
    size_t slow_count = spread->slowest.count;

    for (uint32_t i = 0; i < spread->bucket_count; i++) {
        uint32_t bucket = spread->first_bucket + i;

        if (spread->counts[i])
            store_bucket(store, procedure, bucket_low_ticks(bucket),
                         bucket_low_ticks(bucket + 1) - 1, spread->counts[i]);
        spread->counts[i] = 0;
    }
    for (size_t i = 0; i < slow_count; i++)
        store_slow_call(store, &spread->slowest.items[i]);
    spread->slowest.count = 0;
    return slow_count > 0;
}

void durations_free(duration_spread *spread)
{
    free(spread->counts);
    ARRAY_FREE(&spread->slowest);
}
