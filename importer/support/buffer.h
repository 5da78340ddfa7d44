/* Growable bytes or text. It starts as {0}, and `data`, once set, ends with a NUL. */
#ifndef SUPPORT_BUFFER_H
#define SUPPORT_BUFFER_H

#include "support/error.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *data;
    size_t size, capacity;
} byte_buffer;

/* Adds `size` bytes for the caller to fill, and returns the first. */
char *buffer_extend(byte_buffer *buffer, size_t size);
void buffer_append(byte_buffer *buffer, const void *bytes, size_t size);
void buffer_append_text(byte_buffer *buffer, const char *text);
/* Seven bits a byte, lowest first, as in Protocol Buffers, Thrift and our own formats. */
void buffer_append_varint(byte_buffer *buffer, uint64_t value);
void buffer_printf(byte_buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(byte_buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* In a function like printf, appends what its parameter `format` and those after it give. */
#define BUFFER_FORMAT(buffer, format)                                                              \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        buffer_vprintf(buffer, format, arguments);                                                 \
        va_end(arguments);                                                                         \
    } while (0)

/* Keeps the first `size` bytes, and the memory. */
void buffer_truncate(byte_buffer *buffer, size_t size);
/* The contents, or "". Valid until the buffer changes. */
const char *buffer_text(const byte_buffer *buffer) __attribute__((returns_nonnull));
/* Hands the contents to the caller to free, and leaves the buffer empty. */
char *buffer_take(byte_buffer *buffer) __attribute__((returns_nonnull));
void buffer_free(byte_buffer *buffer);

/* Inline, since the exports call it many times for each call of a timeline. */
static inline void buffer_append_char(byte_buffer *buffer, char c)
{
    if (!buffer->data || buffer->size + 1 >= buffer->capacity) {
        *buffer_extend(buffer, 1) = c;
        return;
    }

    char *end = buffer->data + buffer->size++;

    end[0] = c;
    end[1] = '\0';
}

#endif
