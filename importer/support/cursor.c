/* The bounds-checked cursor's larger reads. */
#include "support/cursor.h"

#include <string.h>

static uint64_t little_endian(byte_cursor *cursor, size_t size)
{
    const uint8_t *bytes = cursor_bytes(cursor, size);
    uint64_t value = 0;

    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

uint16_t cursor_u16(byte_cursor *cursor)
{
    return (uint16_t)little_endian(cursor, 2);
}

uint32_t cursor_u32(byte_cursor *cursor)
{
    return (uint32_t)little_endian(cursor, 4);
}

uint64_t cursor_u64(byte_cursor *cursor)
{
    return little_endian(cursor, 8);
}

uint64_t cursor_varint(byte_cursor *cursor)
{
    uint64_t number = 0;
    uint8_t byte = 0x80;

    for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        byte = cursor_u8(cursor);
        number |= (uint64_t)(byte & 0x7F) << shift;
    }
    return number;
}

bool cursor_read(byte_cursor *cursor, void *out, size_t size)
{
    const uint8_t *bytes = cursor_bytes(cursor, size);

    if (bytes)
        memcpy(out, bytes, size);
    else
        memset(out, 0, size);
    return bytes != NULL;
}

const char *cursor_string(byte_cursor *cursor)
{
    const uint8_t *start = cursor->data + cursor->offset;
    const uint8_t *end = memchr(start, 0, cursor_left(cursor));

    return (const char *)cursor_bytes(cursor, end ? (uint64_t)(end - start) + 1 : UINT64_MAX);
}

bool cursor_seek(byte_cursor *cursor, uint64_t offset)
{
    if (offset > cursor->size)
        cursor->failed = true;
    if (!cursor->failed)
        cursor->offset = offset;
    return !cursor->failed;
}

byte_cursor cursor_slice(byte_cursor *cursor, uint64_t size)
{
    const uint8_t *bytes = cursor_bytes(cursor, size);
    byte_cursor slice = cursor_make(bytes, bytes ? size : 0);

    slice.failed = !bytes;
    return slice;
}
