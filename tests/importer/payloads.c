/* Encodes seeded payloads of every shape, reads them back, and prints the bytes that a short-lived
 * allocation and its free take. Then it decodes noise, for the sanitizers. */
#include "nxp_payload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 40000,
    TAKE = NXP_PAYLOAD_KIND(16, NXP_FIELD_ADDRESS, NXP_FIELD_REPEATED) | NXP_PAYLOAD_COARSE,
    GIVE = NXP_PAYLOAD_KIND(17, NXP_FIELD_ADDRESS) | NXP_PAYLOAD_COARSE,
    WIDE = NXP_PAYLOAD_KIND(31, NXP_FIELD_PLAIN, NXP_FIELD_REPEATED, NXP_FIELD_ADDRESS,
                            NXP_FIELD_ADDRESS, NXP_FIELD_REPEATED, NXP_FIELD_PLAIN),
};

static nxp_payload payloads[COUNT];
static uint64_t ticks[COUNT];
static uint8_t bytes[COUNT * NXP_EVENT_MAX_SIZE * (1 + NXP_PAYLOAD_FIELDS)];
static nxp_model events;
static nxp_payload_model encoder, decoder;

static uint64_t chance(void)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 32;
}

static const uint8_t *decode(const uint8_t *in, const uint8_t *end, nxp_event *event,
                             nxp_payload *payload)
{
    in = nxp_event_decode(&events, in, end, event);
    return in ? nxp_payload_decode(&decoder, in, end, event, payload) : NULL;
}

static size_t round_trip(void)
{
    uint8_t *end = bytes;
    const uint8_t *in = bytes;

    nxp_model_reset(&events);
    encoder.in_use = decoder.in_use = false;
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t exact = ticks[i] = chance() % 2000;

        end = nxp_payload_encode(&events, &encoder, end, &payloads[i], &ticks[i]);
        if (exact - ticks[i] >
            (payloads[i].kind & NXP_PAYLOAD_COARSE && !encoder.is_exact ? 31 : 0))
            exit(2);
    }
    nxp_model_reset(&events);
    for (size_t i = 0; i < COUNT; i++) {
        nxp_event event;
        nxp_payload read;

        if (!(in = decode(in, end, &event, &read)) || event.value != ticks[i] ||
            memcmp(&read, &payloads[i], sizeof read) != 0)
            exit(3);
    }
    return (size_t)(end - bytes);
}

int main(void)
{
    static const uint32_t kinds[] = {TAKE, GIVE, WIDE, NXP_PAYLOAD_LOOP_FRAME};

    for (uint32_t i = 0; i < COUNT; i += 2) {
        uint64_t address = 0x7F0000000000 + chance() % 1000 * 48;

        payloads[i] = (nxp_payload){TAKE, 1 + i % 10, {address, 16 * (uint64_t)(i % 10)}};
        payloads[i + 1] = (nxp_payload){GIVE, 0, {address}};
    }
    printf("%f\n", 2.0 * (double)round_trip() / COUNT);
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < COUNT; i++) {
            nxp_payload *one = &payloads[i];

            *one =
                (nxp_payload){kinds[chance() % 4], i % 2 ? NXP_PAYLOAD_MAX_KEY : chance() % 9, {0}};
            for (unsigned field = 0; field < nxp_payload_field_count(one->kind); field++)
                one->fields[field] = chance() >> chance() % 64 << chance() % 2 * 4;
        }
        encoder.is_exact = round % 2;
        round_trip();
    }
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)chance();
    for (const uint8_t *start = bytes; start < bytes + sizeof bytes - 999; start += 999) {
        decoder.in_use = false;
        for (const uint8_t *in = start; in;)
            in = decode(in, start + 999, &(nxp_event){0}, &(nxp_payload){0});
    }
    return 0;
}
