/* Contract: the events of a format 3 block, and their encoding.
 *
 * An event is a kind, an id and a value. The runtime has already matched exits to entries, so a
 * reader only pushes and pops. Both sides predict each kind and id from the ones before, and start
 * afresh in every block. Needs no C library. */
#ifndef NXP_EVENTS_H
#define NXP_EVENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Unless noted, the value is the ticks since the thread's previous event, and they are self time of
 * the frame that was on top of the running stack.
 *
 * An event that pops names the frame's procedure, or has id 0. It can have id 0 only if the frame
 * was pushed in this block since the last switch. */
typedef enum nxp_event_kind {
    NXP_EVENT_EXIT = 0,      /* pops: a normal return */
    NXP_EVENT_ENTER = 1,     /* pushes procedure `id` */
    NXP_EVENT_UNWIND = 2,    /* pops: an exception or a longjmp passed through */
    NXP_EVENT_ABANDON = 3,   /* pops: left at an unknown time; the ticks are nobody's */
    NXP_EVENT_ORPHAN = 4,    /* procedure `id` returned, and its entry was not seen; pops nothing */
    NXP_EVENT_TIME = 5,      /* only time passes */
    NXP_EVENT_STALL = 6,     /* the thread spent the ticks in the runtime; they are nobody's */
    NXP_EVENT_SWITCH = 7,    /* the thread now runs stack `id`; the ticks are nobody's */
    NXP_EVENT_END_STACK = 8, /* stack `id` is gone with its thread or fiber; the value is 0 */
    NXP_EVENT_DROP_STACK = 9, /* events of stack `id` were lost, so it is empty now; value 0 */
    NXP_EVENT_COUNT = 10,     /* procedure `id` had `value` untimed calls; no time passes */
    NXP_EVENT_BACKWARD = 11,  /* the clock stepped back by `value` */
    /* Pushes procedure `id`, which was entered before the snapshot's start. Its start, and what
     * it did until now, are not in the trace. The value is 0. */
    NXP_EVENT_INHERIT = 12,
    /* Only in older traces: NXP_PAYLOAD_LOOP_FRAME, and NXP_PAYLOAD_MARK with text `id`. */
    NXP_EVENT_OLD_LOOP_FRAME = 13,
    NXP_EVENT_OLD_MARK = 14,
    NXP_EVENT_PAYLOAD = 15, /* more bytes follow: see nxp_payload.h */
} nxp_event_kind;

typedef struct nxp_event {
    nxp_event_kind kind;
    uint32_t id;
    uint64_t value;
} nxp_event;

enum {
    NXP_EVENT_MAX_ID = (1 << 28) - 1,
    /* Added to the id of an event that pushes: untimed calls lie between it and the frame below. */
    NXP_ID_INDIRECT = 1 << 27,
    NXP_EVENT_MAX_SIZE = 16, /* bytes, encoded */
    NXP_MODEL_BITS = 12,
};

/* A token byte says whether the guess was right, and holds a small value itself. */
enum { NXP_TOKEN_MISS = 0x80, NXP_TOKEN_LARGE = 0x7F };

typedef struct nxp_model {
    uint32_t context; /* a hash of the last few symbols */
    uint32_t guesses[1 << NXP_MODEL_BITS];
} nxp_model;

static inline void nxp_model_reset(nxp_model *model)
{
    model->context = 0;
    for (size_t i = 0; i < 1 << NXP_MODEL_BITS; i++)
        model->guesses[i] = 0;
}

static inline uint32_t *nxp_model_guess(nxp_model *model)
{
    return &model->guesses[(model->context * 0x9E3779B1U) >> (32 - NXP_MODEL_BITS)];
}

static inline void nxp_model_learn(nxp_model *model, uint32_t symbol)
{
    *nxp_model_guess(model) = symbol;
    model->context = (model->context << 6) + symbol + (symbol >> 4);
}

static inline uint8_t *nxp_put_varint(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

/* Returns NULL if the number runs past `end` or is too long. */
static inline const uint8_t *nxp_get_varint(const uint8_t *in, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; in < end && shift < 64; shift += 7) {
        uint8_t byte = *in++;

        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return in;
    }
    return NULL;
}

/* `out` has room for NXP_EVENT_MAX_SIZE bytes. Returns the end of the event. */
static inline uint8_t *nxp_event_encode(nxp_model *model, uint8_t *out, nxp_event event)
{
    uint32_t symbol = event.id << 4 | (uint32_t)event.kind;
    bool miss = *nxp_model_guess(model) != symbol;
    bool large = event.value >= NXP_TOKEN_LARGE;

    *out++ = (uint8_t)((miss ? NXP_TOKEN_MISS : 0) | (large ? NXP_TOKEN_LARGE : event.value));
    if (large)
        out = nxp_put_varint(out, event.value - NXP_TOKEN_LARGE);
    if (miss)
        out = nxp_put_varint(out, symbol);
    nxp_model_learn(model, symbol);
    return out;
}

/* Safe on any bytes. Returns the end of the event, or NULL if it runs past `end`. */
static inline const uint8_t *nxp_event_decode(nxp_model *model, const uint8_t *in,
                                              const uint8_t *end, nxp_event *event)
{
    uint64_t symbol = *nxp_model_guess(model);

    if (in >= end)
        return NULL;
    uint8_t token = *in++;
    event->value = token & NXP_TOKEN_LARGE;
    if (event->value == NXP_TOKEN_LARGE) {
        in = nxp_get_varint(in, end, &event->value);
        event->value += NXP_TOKEN_LARGE;
    }
    if (in && (token & NXP_TOKEN_MISS))
        in = nxp_get_varint(in, end, &symbol);
    nxp_model_learn(model, (uint32_t)symbol);
    event->kind = (nxp_event_kind)(symbol & 15);
    event->id = (uint32_t)symbol >> 4;
    return in;
}

#endif
