/* The spread of one procedure's durations since the last flush: a histogram and the slowest calls.
 *
 * Each power of two is split into 16 buckets, so a bucket's middle is within 1/32 of all that it
 * holds. Starts as {0}. */
#ifndef REPLAY_DURATIONS_H
#define REPLAY_DURATIONS_H

#include "ingest/store/calls.h"

enum { BUCKET_BITS = 4 };

typedef struct {
    uint64_t slow_ticks; /* a shorter call cannot be among the slowest */
    uint32_t *counts;    /* 32 bits will do: a flush comes long before they fill */
    uint32_t first_bucket, bucket_count;
    ARRAY_OF(slow_call_row) slowest;
} duration_spread;

static inline uint32_t durations_bucket(uint64_t ticks)
{
    unsigned shift = 63U - BUCKET_BITS - (unsigned)__builtin_clzll(ticks | 1U << BUCKET_BITS);

    return (shift << BUCKET_BITS) + (uint32_t)(ticks >> shift);
}

/* These two return the bytes that they allocated. */
size_t durations_widen(duration_spread *spread, uint32_t bucket);
/* For a call of at least slow_ticks. */
size_t durations_add_slow(duration_spread *spread, const slow_call_row *call);

/* Adds what it allocates to `*bytes`. */
static inline void durations_add(duration_spread *spread, uint64_t ticks, size_t *bytes)
{
    uint32_t bucket = durations_bucket(ticks);

    if (__builtin_expect(bucket - spread->first_bucket >= spread->bucket_count, 0))
        *bytes += durations_widen(spread, bucket);
    spread->counts[bucket - spread->first_bucket]++;
}

/* Adds it to the store and empties it. Returns whether that added slow calls. */
bool durations_flush(duration_spread *spread, trace_store *store, uint32_t procedure);
void durations_free(duration_spread *spread);

#endif
