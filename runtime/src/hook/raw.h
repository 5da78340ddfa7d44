/* The raw events that stand in a ring, and every kind of them. The writer turns them into the
 * events of nxp_events.h. */
#ifndef NXP_RAW_H
#define NXP_RAW_H

#include "base/base.h"
#include "hook/layout.h"
#include "nxp_payload.h"

typedef enum nxp_raw_kind {
    /* The program's own, which have a frame and a key. rsp is a multiple of 8, so the hook need
     * not mark its events. */
    NXP_RAW_SITE = 0,
    NXP_RAW_UNWIND = 2, /* the key is that of the procedure's second byte */

    NXP_RAW_SWITCH = 3, /* the word is the base of the stack that now runs */

    /* The rest have a 32-bit key, or nothing. Their three low bits are NXP_RAW_WIDE, and the
     * rest of that byte tells them apart. */
    NXP_RAW_WIDE = 7,
    NXP_RAW_PAUSE = 1 << 3 | NXP_RAW_WIDE,  /* the thread entered the runtime... */
    NXP_RAW_RESUME = 2 << 3 | NXP_RAW_WIDE, /* ...and left it */
    NXP_RAW_BREAK = 3 << 3 | NXP_RAW_WIDE,  /* events were dropped here */
    /* The next three bytes are its kind. With NXP_PAYLOAD_TEXT, the key is the text's length. */
    NXP_RAW_PAYLOAD = 4 << 3 | NXP_RAW_WIDE,
    NXP_RAW_DATA = 5 << 3 | NXP_RAW_WIDE, /* part of the payload before it: a field, or some text */
} nxp_raw_kind;

enum { NXP_RAW_KIND_MASK = 7, NXP_TEXT_MAX_LENGTH = 255, NXP_TEXT_WORDS = 32 };

typedef struct nxp_raw {
    union {
        uint64_t time;
        uint64_t data;
    };
    union {
        uint64_t word;
        struct {
            uint32_t frame; /* the low half of rsp, as the hook saw it */
            uint32_t key;   /* the low half of the return address, plus the module's bias */
        };
        uint8_t wide_kind;
    };
} nxp_raw;

_Static_assert(offsetof(nxp_raw, frame) == NXP_RAW_FRAME, "see layout.h");
_Static_assert(offsetof(nxp_raw, key) == NXP_RAW_KEY, "see layout.h");
_Static_assert(sizeof(nxp_raw) == NXP_RAW_SIZE, "see layout.h");

NXP_INLINE nxp_raw_kind nxp_raw_kind_of(const nxp_raw *raw)
{
    uint32_t low = raw->frame & NXP_RAW_KIND_MASK;

    return (nxp_raw_kind)(low == NXP_RAW_WIDE ? raw->wide_kind : low);
}

NXP_INLINE bool nxp_raw_is_programs(nxp_raw_kind kind)
{
    return kind == NXP_RAW_SITE || kind == NXP_RAW_UNWIND;
}

NXP_INLINE uint64_t nxp_raw_payload_word(uint32_t kind, uint32_t key)
{
    return (uint64_t)key << 32 | kind << 8 | NXP_RAW_PAYLOAD;
}

NXP_INLINE uint32_t nxp_raw_payload_kind(const nxp_raw *raw)
{
    return raw->frame >> 8;
}

/* The slots that the event takes: a payload's data follows it, and can wrap round the ring. */
NXP_INLINE size_t nxp_raw_length(const nxp_raw *raw)
{
    if (nxp_raw_kind_of(raw) != NXP_RAW_PAYLOAD)
        return 1;
    if (nxp_raw_payload_kind(raw) & NXP_PAYLOAD_TEXT)
        return 1 + (raw->key / sizeof raw->data + 1);
    return 1 + nxp_payload_field_count(nxp_raw_payload_kind(raw));
}

NXP_INLINE uint64_t nxp_raw_base(const nxp_raw *raw)
{
    return raw->word & ~(uint64_t)NXP_RAW_KIND_MASK;
}

#endif
