/* A field's header is one byte: the step from the last id, and the type. */
#include "output/parquet/thrift.h"

#include <assert.h>

enum { LARGEST_NIBBLE = 15 };

void thrift_zigzag(byte_buffer *out, int64_t value)
{
    buffer_append_varint(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

static void start_field(thrift_struct *fields, int id, thrift_type type)
{
    assert(id > fields->last_id && id - fields->last_id <= LARGEST_NIBBLE);
    buffer_append_char(fields->out, (char)((id - fields->last_id) << 4 | (int)type));
    fields->last_id = id;
}

void thrift_i32(thrift_struct *fields, int id, int64_t value)
{
    start_field(fields, id, THRIFT_I32);
    thrift_zigzag(fields->out, value);
}

void thrift_i64(thrift_struct *fields, int id, int64_t value)
{
    start_field(fields, id, THRIFT_I64);
    thrift_zigzag(fields->out, value);
}

void thrift_binary(thrift_struct *fields, int id, const void *bytes, size_t size)
{
    start_field(fields, id, THRIFT_BINARY);
    buffer_append_varint(fields->out, size);
    buffer_append(fields->out, bytes, size);
}

void thrift_list(thrift_struct *fields, int id, thrift_type type, size_t count)
{
    start_field(fields, id, THRIFT_LIST);
    buffer_append_char(fields->out,
                       (char)((count < LARGEST_NIBBLE ? count : LARGEST_NIBBLE) << 4 | type));
    if (count >= LARGEST_NIBBLE)
        buffer_append_varint(fields->out, count);
}

thrift_struct thrift_begin(thrift_struct *fields, int id)
{
    start_field(fields, id, THRIFT_STRUCT);
    return (thrift_struct){.out = fields->out};
}

void thrift_end(thrift_struct *fields)
{
    buffer_append_char(fields->out, 0);
}
