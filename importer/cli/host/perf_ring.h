/* One processor's perf event, and the ring in which the kernel leaves its records. */
#ifndef HOST_PERF_RING_H
#define HOST_PERF_RING_H

#include "nxp_feed.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint64_t hz;
    bool sees_kernel;
    size_t bytes; /* of each ring; a power of two */
} perf_settings;

typedef struct {
    int event;
    struct perf_event_mmap_page *control; /* NULL unless it is mapped */
    size_t bytes;
    uint64_t head, tail;
} perf_ring;

/* The event is this process's, and counts only in programs that it starts. Sets errno on failure.
 * Close the ring either way. */
bool perf_ring_open(perf_ring *ring, int processor, const perf_settings *settings);
bool perf_ring_map(perf_ring *ring);
void perf_ring_close(perf_ring *ring);

/* Takes in what the kernel has written by now. Returns false if it may have had no room for more.
 */
bool perf_ring_refresh(perf_ring *ring);
/* The head of the next record that the feed has a kind for. Returns false if there is none. */
bool perf_ring_peek(perf_ring *ring, nxp_feed_record *record);
/* Steps over that record. Writes it in the feed's layout, unless `out` is NULL. */
void perf_ring_take(perf_ring *ring, const nxp_feed_record *record, void *out);
/* Gives the kernel the room of the records that were taken, or of all. */
void perf_ring_release(perf_ring *ring, bool drops_all);

#endif
