/* UTF-8, the encoding of all text inside the tools. The append functions add only valid UTF-8. */
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include "support/buffer.h"

#include <stdint.h>

enum { UTF8_INVALID = 0x110000, UTF8_REPLACEMENT = 0xfffd, UTF8_WHOLE = INT32_MAX };
#define UTF8_MARK "\xef\xbb\xbf"
#define UTF8_REPLACEMENT_TEXT "\xef\xbf\xbd"

typedef enum { ENCODING_UTF16_LE, ENCODING_UTF16_BE, ENCODING_WINDOWS_1252 } text_encoding;

/* Decodes one character from `size` > 0 bytes and returns its length. A bad byte gives
 * UTF8_INVALID and length 1. */
size_t utf8_decode(const char *text, size_t size, uint32_t *code_point);
bool utf8_is_valid(const char *text, size_t size);
/* On a terminal: 0, 1 or 2. */
size_t utf8_columns(uint32_t code_point);

void utf8_append(byte_buffer *out, uint32_t code_point);
/* Each bad byte becomes U+FFFD. */
void utf8_append_repaired(byte_buffer *out, const char *text, size_t size);
/* The same for the start of a string, as a string to free. NULL stays NULL. */
char *utf8_repaired(const char *text, size_t most_bytes);
void utf8_append_converted(byte_buffer *out, const void *bytes, size_t size, text_encoding from);
/* A text file: UTF-8, or UTF-16 if its byte order mark says so. A mark is dropped, and what cannot
 * be read becomes U+FFFD. */
void utf8_append_file_text(byte_buffer *out, const char *bytes, size_t size);

/* For a terminal: controls and bad bytes become \xNN, and direction overrides \uNNNN. */
void utf8_append_printable(byte_buffer *out, const char *text);
/* The same, as a string to free. */
char *utf8_printable(const char *text);

#endif
