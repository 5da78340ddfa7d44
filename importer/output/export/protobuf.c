/* A field is a key, which holds its number and wire type, and then its value. */
#include "output/export/protobuf.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_TYPE_BITS = 3 };

void protobuf_number(byte_buffer *out, unsigned field, uint64_t value)
{
    buffer_append_varint(out, field << WIRE_TYPE_BITS | WIRE_VARINT);
    buffer_append_varint(out, value);
}

void protobuf_nest(byte_buffer *out, unsigned field, byte_buffer *contents)
{
    buffer_append_varint(out, field << WIRE_TYPE_BITS | WIRE_BYTES);
    buffer_append_varint(out, contents->size);
    buffer_append(out, buffer_text(contents), contents->size);
    buffer_truncate(contents, 0);
}
