/* Reads little-endian values from untrusted bytes, which it borrows.
 *
 * A read past the end gives zero or NULL and sets `failed`, which stays set and fails every later
 * read. So read a whole record, then check once. */
#ifndef SUPPORT_CURSOR_H
#define SUPPORT_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size, offset;
    bool failed;
} byte_cursor;

static inline byte_cursor cursor_make(const void *data, size_t size)
{
    return (byte_cursor){.data = data ? data : "", .size = size};
}

static inline size_t cursor_left(const byte_cursor *cursor)
{
    return cursor->failed ? 0 : cursor->size - cursor->offset;
}

/* Steps over `size` bytes and returns the first. */
static inline const uint8_t *cursor_bytes(byte_cursor *cursor, uint64_t size)
{
    if (cursor->failed || size > cursor->size - cursor->offset) {
        cursor->failed = true;
        return NULL;
    }
    cursor->offset += size;
    return cursor->data + (cursor->offset - size);
}

static inline uint8_t cursor_u8(byte_cursor *cursor)
{
    const uint8_t *byte = cursor_bytes(cursor, 1);

    return byte ? *byte : 0;
}

uint16_t cursor_u16(byte_cursor *cursor);
uint32_t cursor_u32(byte_cursor *cursor);
uint64_t cursor_u64(byte_cursor *cursor);
/* LEB128: seven bits a byte, lowest first. */
uint64_t cursor_varint(byte_cursor *cursor);
/* Copies `size` bytes, or zeroes `out`. */
bool cursor_read(byte_cursor *cursor, void *out, size_t size);
/* Steps over a NUL-terminated string and returns it. */
const char *cursor_string(byte_cursor *cursor);
bool cursor_seek(byte_cursor *cursor, uint64_t offset);
/* Steps over `size` bytes and returns a cursor on them, which has failed if this one did. */
byte_cursor cursor_slice(byte_cursor *cursor, uint64_t size);

#endif
