/* A field is a key, which holds its number and wire type, and then its value. */
#include "output/export/protobuf.h"

#include "nxp_events.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_TYPE_BITS = 3 };

void protobuf_varint(byte_buffer *out, uint64_t value)
{
    uint8_t bytes[10];

    buffer_append(out, bytes, (size_t)(nxp_put_varint(bytes, value) - bytes));
}

void protobuf_number(byte_buffer *out, unsigned field, uint64_t value)
{
    protobuf_varint(out, field << WIRE_TYPE_BITS | WIRE_VARINT);
    protobuf_varint(out, value);
}

void protobuf_nest(byte_buffer *out, unsigned field, byte_buffer *contents)
{
    protobuf_varint(out, field << WIRE_TYPE_BITS | WIRE_BYTES);
    protobuf_varint(out, contents->size);
    buffer_append(out, buffer_text(contents), contents->size);
    buffer_truncate(contents, 0);
}
