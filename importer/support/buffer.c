/* The growable byte buffer. */
#include "support/buffer.h"

#include "support/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

char *buffer_extend(byte_buffer *buffer, size_t size)
{
    size_t start = buffer->size;

    if (!buffer->data || size >= buffer->capacity - start) {
        /* An impossible size is left for the allocator to refuse. */
        size_t needed = size < SIZE_MAX / 2 ? start + size + 1 : SIZE_MAX;
        size_t doubled = buffer->capacity * 2 + 64;

        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + start;
}

void buffer_append(byte_buffer *buffer, const void *bytes, size_t size)
{
    char *room = buffer_extend(buffer, size);

    if (size)
        memcpy(room, bytes, size);
}

void buffer_append_text(byte_buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_append_varint(byte_buffer *buffer, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        buffer_append_char(buffer, (char)(value | 0x80));
    buffer_append_char(buffer, (char)value);
}

void buffer_printf(byte_buffer *buffer, const char *format, ...)
{
    BUFFER_FORMAT(buffer, format);
}

void buffer_vprintf(byte_buffer *buffer, const char *format, va_list arguments)
{
    char small[256];
    va_list again;

    va_copy(again, arguments);
    int size = vsnprintf(small, sizeof small, format, arguments);
    if (size >= (int)sizeof small)
        vsnprintf(buffer_extend(buffer, (size_t)size), (size_t)size + 1, format, again);
    else if (size > 0)
        buffer_append(buffer, small, (size_t)size);
    va_end(again);
}

void buffer_truncate(byte_buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

const char *buffer_text(const byte_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *buffer_take(byte_buffer *buffer)
{
    char *text = buffer->data ? buffer->data : text_copy("");

    *buffer = (byte_buffer){0};
    return text;
}

void buffer_free(byte_buffer *buffer)
{
    free(buffer->data);
    *buffer = (byte_buffer){0};
}
