/* The contract's encoder and checksum as a shared library, for tests/harness/traces.py. */
#include "nxp_payload.h"
#include "nxp_trace.h"

/* `fields` holds a kind, an id and a value for each event. A payload has its key as the id, and
 * then its own kind and all its fields. Returns the bytes written. */
size_t codec_encode(const uint64_t *fields, size_t count, uint8_t *out);
size_t codec_room(size_t count);
uint32_t codec_checksum(const void *record, size_t size);

size_t codec_encode(const uint64_t *fields, size_t count, uint8_t *out)
{
    static nxp_model model;
    static nxp_payload_model payloads;
    uint8_t *end = out;

    nxp_model_reset(&model);
    payloads.in_use = false;
    payloads.is_exact = true;
    for (; count > 0; count--) {
        nxp_event event = {(nxp_event_kind)fields[0], (uint32_t)fields[1], fields[2]};

        fields += 3;
        if (event.kind != NXP_EVENT_PAYLOAD) {
            end = nxp_event_encode(&model, end, event);
            continue;
        }
        nxp_payload payload = {.kind = (uint32_t)*fields++, .key = event.id};

        for (size_t i = 0; i < NXP_PAYLOAD_FIELDS; i++)
            payload.fields[i] = *fields++;
        end = nxp_payload_encode(&model, &payloads, end, &payload, &event.value);
    }
    return (size_t)(end - out);
}

size_t codec_room(size_t count)
{
    return count * NXP_EVENT_MAX_SIZE * (2 + NXP_PAYLOAD_FIELDS);
}

uint32_t codec_checksum(const void *record, size_t size)
{
    return nxp_record_checksum(record, size);
}
