/* What Nexus Pascal's format 2 has that format 3 does not. Little-endian and packed. */
#ifndef READ_FORMAT2_H
#define READ_FORMAT2_H

#include <stdint.h>

enum { FORMAT2 = 2, FORMAT2_RECORD_CALLS = 6 };

#pragma pack(push, 1)

/* Followed by `count` calls, in order of completion. */
typedef struct {
    uint32_t thread;
    uint32_t count;
    uint64_t sequence;
    uint64_t lost_events;
    uint64_t first_time;
    uint64_t last_time;
} format2_block;

typedef struct {
    uint8_t flags;
    uint32_t procedure;
    uint32_t caller;
    uint64_t inclusive_ticks;
    uint64_t self_ticks;
} format2_call;

#pragma pack(pop)

#endif
