/* Contract: events with a payload, and their encoding. Such an event has a kind, a key and up to
 * six numbers. It lets time pass as NXP_EVENT_TIME does, and changes no frame.
 *
 * A kind states its own shape, and a block repeats that where it first uses the kind. So a new kind
 * needs no change here, and a reader can skip kinds that it does not know. Needs no C library. */
#ifndef NXP_PAYLOAD_H
#define NXP_PAYLOAD_H

#include "nxp_events.h"

/* How a field is stored. Each can hold any 64-bit value. */
enum {
    NXP_FIELD_PLAIN = 1,
    NXP_FIELD_REPEATED = 2, /* takes no room while it is as in the last event with this key */
    NXP_FIELD_ADDRESS = 3,  /* short if it was used lately, or is near the kind's last one */
};

/* A kind is a number from 1 to 31, the types of its fields (0 for none), and flags. */
#define NXP_PAYLOAD_KIND(...) NXP_PAYLOAD_KIND_OF(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define NXP_PAYLOAD_KIND_OF(number, a, b, c, d, e, f, ...)                                         \
    ((number) | (a) << 7 | (b) << 9 | (c) << 11 | (d) << 13 | (e) << 15 | (f) << 17)

enum {
    NXP_PAYLOAD_COARSE = 1 << 5, /* its time is rounded down by under 32 ticks of a fast clock */
    NXP_PAYLOAD_TEXT = 1 << 6,   /* its one field is the id of an nxp_text_record */

    NXP_PAYLOAD_LOOP_FRAME = NXP_PAYLOAD_KIND(1, 0),                            /* nxp_frame */
    NXP_PAYLOAD_MARK = NXP_PAYLOAD_KIND(2, NXP_FIELD_PLAIN) | NXP_PAYLOAD_TEXT, /* nxp_mark */
};

enum {
    NXP_PAYLOAD_NUMBERS = 32,
    NXP_PAYLOAD_FIELDS = 6,
    NXP_PAYLOAD_MAX_KEY = NXP_EVENT_MAX_ID / NXP_PAYLOAD_NUMBERS,
    NXP_PAYLOAD_COARSE_BITS = 5,
    NXP_PAYLOAD_REPEAT_BITS = 11,
    NXP_PAYLOAD_RECENT_BITS = 14,
    NXP_PAYLOAD_RECENT = 1 << NXP_PAYLOAD_RECENT_BITS,
};

typedef struct nxp_payload {
    uint32_t kind;
    uint32_t key; /* of an nxp_definition_record, or 0 */
    uint64_t fields[NXP_PAYLOAD_FIELDS];
} nxp_payload;

/* What both sides remember of a block's payloads. Clear `in_use` at the start of each block. */
typedef struct nxp_payload_model {
    bool in_use;
    bool is_exact; /* tells the encoder that ticks are too long to round */
    uint32_t address_count;
    struct nxp_payload_use {
        uint32_t kind;  /* 0 until the block uses this number */
        uint32_t place; /* in `recent`, of its last address that was found there */
        uint64_t address;
        bool is_rounded;
    } uses[NXP_PAYLOAD_NUMBERS];
    uint64_t repeated[1 << NXP_PAYLOAD_REPEAT_BITS];
    uint64_t recent[NXP_PAYLOAD_RECENT]; /* a ring of the block's addresses */
    uint16_t places[NXP_PAYLOAD_RECENT]; /* the encoder's hash table of `recent` */
} nxp_payload_model;

static inline unsigned nxp_payload_number(uint32_t kind)
{
    return kind % NXP_PAYLOAD_NUMBERS;
}

/* 0 past the last field. */
static inline unsigned nxp_payload_field_type(uint32_t kind, unsigned field)
{
    return field < NXP_PAYLOAD_FIELDS ? kind >> (7 + 2 * field) & 3 : 0;
}

static inline unsigned nxp_payload_field_count(uint32_t kind)
{
    return (unsigned)(32 - __builtin_clz(kind >> 6 | 1)) / 2;
}

static inline struct nxp_payload_use *nxp_payload_use_of(nxp_payload_model *model, uint32_t id)
{
    if (!model->in_use) {
        model->in_use = true;
        model->address_count = 0;
        for (struct nxp_payload_use *use = model->uses; use < model->uses + NXP_PAYLOAD_NUMBERS;
             use++)
            use->address = use->place = use->kind = 0;
        for (size_t i = 0; i < 1 << NXP_PAYLOAD_REPEAT_BITS; i++)
            model->repeated[i] = 0;
    }
    return &model->uses[nxp_payload_number(id)];
}

static inline uint64_t *nxp_payload_repeated(nxp_payload_model *model, uint32_t id, unsigned field)
{
    return &model->repeated[((id * 0x9E3779B1U >> (32 - NXP_PAYLOAD_REPEAT_BITS)) + field) %
                            (1 << NXP_PAYLOAD_REPEAT_BITS)];
}

static inline uint64_t nxp_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline uint64_t nxp_unzigzag(uint64_t code)
{
    return code >> 1 ^ (0 - (code & 1));
}

/* An address is one varint. If that is odd, the rest is the step to a place in `recent`. If it is
 * 0, the address follows in full. Otherwise it is a step of 16-byte units, plus 1. */
static inline uint8_t *nxp_put_address(nxp_payload_model *model, struct nxp_payload_use *use,
                                       uint8_t *out, uint64_t address)
{
    uint16_t *place =
        &model->places[address * 0x9E3779B97F4A7C15U >> (64 - NXP_PAYLOAD_RECENT_BITS)];
    int64_t step = (int64_t)(address - use->address);
    uint64_t code = step % 16 ? 0 : (nxp_zigzag(step / 16) + 1) << 1;

    if (*place < model->address_count && model->recent[*place] == address) {
        enum { HALF = NXP_PAYLOAD_RECENT / 2 };
        int64_t places = (int64_t)((*place - use->place + HALF) % NXP_PAYLOAD_RECENT) - HALF;
        uint64_t recent = nxp_zigzag(places) << 1 | 1;

        if (!code || code >= 0x80 || recent < 0x80) {
            code = recent;
            use->place = *place;
        }
    }
    *place = (uint16_t)(model->address_count++ % NXP_PAYLOAD_RECENT);
    model->recent[*place] = use->address = address;
    out = nxp_put_varint(out, code);
    return code ? out : nxp_put_varint(out, address);
}

static inline const uint8_t *nxp_get_address(nxp_payload_model *model, struct nxp_payload_use *use,
                                             const uint8_t *in, const uint8_t *end,
                                             uint64_t *address)
{
    uint64_t code = 0;

    if (!(in = nxp_get_varint(in, end, &code)))
        return NULL;
    if (code & 1) {
        use->place = (uint32_t)((use->place + nxp_unzigzag(code >> 1)) % NXP_PAYLOAD_RECENT);
        if (use->place >= model->address_count)
            return NULL;
        *address = model->recent[use->place];
    } else if (code) {
        *address = use->address + nxp_unzigzag((code >> 1) - 1) * 16;
    } else {
        in = nxp_get_varint(in, end, address);
    }
    model->recent[model->address_count++ % NXP_PAYLOAD_RECENT] = use->address = *address;
    return in;
}

/* `out` has room for NXP_EVENT_MAX_SIZE bytes, and as many again for each field. `*ticks` is the
 * time since the previous event, and is rounded as the kind asks. Returns the end of the event.
 *
 * The event's id is the key and the kind's number. Its value is the ticks and a low bit, which says
 * that the repeated fields are written out. */
static inline uint8_t *nxp_payload_encode(nxp_model *events, nxp_payload_model *model, uint8_t *out,
                                          const nxp_payload *payload, uint64_t *ticks)
{
    uint32_t kind = payload->kind;
    uint32_t id = payload->key * NXP_PAYLOAD_NUMBERS + nxp_payload_number(kind);
    struct nxp_payload_use *use = nxp_payload_use_of(model, id);
    bool is_rounded = kind & NXP_PAYLOAD_COARSE && !model->is_exact;
    uint64_t units = is_rounded ? *ticks >> NXP_PAYLOAD_COARSE_BITS : *ticks;
    bool changed = false;

    for (unsigned i = 0, type; (type = nxp_payload_field_type(kind, i)); i++)
        changed |=
            type == NXP_FIELD_REPEATED && *nxp_payload_repeated(model, id, i) != payload->fields[i];
    *ticks = is_rounded ? units << NXP_PAYLOAD_COARSE_BITS : units;
    out = nxp_event_encode(events, out, (nxp_event){NXP_EVENT_PAYLOAD, id, units << 1 | changed});
    if (!use->kind)
        out = nxp_put_varint(out, (use->kind = kind) / NXP_PAYLOAD_NUMBERS << 1 | is_rounded);
    for (unsigned i = 0, type; (type = nxp_payload_field_type(kind, i)); i++) {
        if (type == NXP_FIELD_ADDRESS)
            out = nxp_put_address(model, use, out, payload->fields[i]);
        else if (type == NXP_FIELD_PLAIN)
            out = nxp_put_varint(out, payload->fields[i]);
        else if (changed)
            out = nxp_put_varint(out, *nxp_payload_repeated(model, id, i) = payload->fields[i]);
    }
    return out;
}

/* Reads what follows an NXP_EVENT_PAYLOAD, and turns that event's value into ticks. Safe on any
 * bytes. Returns the end of the payload, or NULL if it cannot be read. */
static inline const uint8_t *nxp_payload_decode(nxp_payload_model *model, const uint8_t *in,
                                                const uint8_t *end, nxp_event *event,
                                                nxp_payload *payload)
{
    struct nxp_payload_use *use = nxp_payload_use_of(model, event->id);
    bool changed = event->value & 1;

    if (!use->kind) {
        uint64_t shape = 0;

        in = nxp_get_varint(in, end, &shape);
        use->is_rounded = shape & 1;
        use->kind = (uint32_t)(shape >> 1) * NXP_PAYLOAD_NUMBERS + nxp_payload_number(event->id);
    }
    *payload = (nxp_payload){.kind = use->kind, .key = event->id / NXP_PAYLOAD_NUMBERS};
    event->value = event->value >> 1 << (use->is_rounded ? NXP_PAYLOAD_COARSE_BITS : 0);
    for (unsigned i = 0, type; in && (type = nxp_payload_field_type(use->kind, i)); i++) {
        if (type == NXP_FIELD_ADDRESS) {
            in = nxp_get_address(model, use, in, end, &payload->fields[i]);
        } else if (type == NXP_FIELD_PLAIN) {
            in = nxp_get_varint(in, end, &payload->fields[i]);
        } else {
            uint64_t *repeated = nxp_payload_repeated(model, event->id, i);

            in = changed ? nxp_get_varint(in, end, repeated) : in;
            payload->fields[i] = *repeated;
        }
    }
    return in;
}

#endif
