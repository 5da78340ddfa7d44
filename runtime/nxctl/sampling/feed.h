/* Reads one process's records from the feed of the kernel's samples: see nxp_feed.h. */
#ifndef SAMPLER_FEED_H
#define SAMPLER_FEED_H

#include "base/base.h"
#include "nxp_feed.h"

typedef struct {
    nxp_feed *shared; /* or NULL */
    uint64_t place;
    int64_t offset;         /* from the feed's clock to ours */
    uint64_t offset_due;    /* the two can drift */
    uint64_t through;       /* every record before this time has been read */
    uint64_t last_time;     /* of the last record, whoever's it was */
    _Atomic uint32_t *vote; /* `active` or `paused`, whichever counts this process; or NULL */
    union {
        nxp_feed_record record;
        nxp_feed_clock clock;
        nxp_feed_sample sample;
        uint8_t bytes[sizeof(nxp_feed_sample) + NXP_FEED_STACK_MAX];
    } current;
} feed_reader;

/* A failure is printed. */
nxp_feed *feed_map(const wchar_t *path);

/* Goes to the oldest record. Returns false until the feed has reached `time`, and then sets
 * `is_there` to whether the kernel follows the process. */
bool feed_search(feed_reader *reader, uint32_t process, uint64_t time, bool *is_there);
/* Copies the process's next record, or a gap, to `current`, and gives its time. `gap_start` is set
 * for a gap. Returns false if there is none before `limit`, for now. */
bool feed_next(feed_reader *reader, uint32_t process, uint64_t limit, uint64_t *time,
               uint64_t *gap_start);
/* Says whether the process wants samples now. */
void feed_vote(feed_reader *reader, bool is_paused);
void feed_leave(feed_reader *reader);

#endif
