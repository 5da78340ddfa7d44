/* Contract: how `nxprof record` on Linux hands the kernel's samples to the sampler under Wine.
 *
 * The feed is a file that both map: a header, and a ring of records in order of time. nxprof writes
 * and never waits. Each reader keeps its own place, copies a record, and then checks that `oldest`
 * has not passed it. Places count bytes from the first record ever, and no record wraps. */
#ifndef NXP_FEED_H
#define NXP_FEED_H

#include <stdint.h>

enum { NXP_FEED_BYTES = 32 << 20, NXP_FEED_STACK_MAX = 16 << 10 };

typedef enum nxp_feed_kind {
    NXP_FEED_PADDING, /* up to the ring's end; it may have only its size and kind */
    NXP_FEED_CLOCK,   /* nxp_feed_clock */
    NXP_FEED_GAP,     /* the records between the one before and this are lost */
    NXP_FEED_BORN,
    NXP_FEED_ENDED,
    NXP_FEED_SWITCHED_IN,
    NXP_FEED_PREEMPTED,
    NXP_FEED_BLOCKED,
    NXP_FEED_SAMPLE, /* nxp_feed_sample */
} nxp_feed_kind;

typedef struct nxp_feed_record {
    uint32_t size; /* with what follows; a multiple of 8 */
    uint32_t kind;
    uint32_t process, thread; /* Linux's ids */
    uint64_t ns;              /* on CLOCK_MONOTONIC_RAW */
} nxp_feed_record;

/* No later record is older than the record's time. The other two are one moment soon after it. */
typedef struct nxp_feed_clock {
    nxp_feed_record record;
    uint64_t ns, tsc;
} nxp_feed_clock;

/* Followed by the bytes from the stack pointer upwards. */
typedef struct nxp_feed_sample {
    nxp_feed_record record;
    uint64_t registers[16]; /* of user mode, in the order of their encoding */
    uint64_t instruction;
    uint64_t is_cut; /* the stack goes on beyond those bytes */
} nxp_feed_sample;

typedef struct nxp_feed {
    /* Written by nxprof, the first four before any record. */
    uint32_t hz;
    uint32_t sees_kernel; /* otherwise a tick inside the kernel gives no sample */
    uint64_t first_ns, first_tsc;
    _Atomic uint64_t oldest, end;

    /* Written by the sampler: its processes of each kind. While all are paused, so is the feed. */
    _Alignas(64) _Atomic uint32_t active, paused;

    _Alignas(64) uint8_t ring[NXP_FEED_BYTES];
} nxp_feed;

#endif
