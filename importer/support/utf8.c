/* Decodes, repairs, measures and escapes UTF-8, with utf8proc. */
#include "support/utf8.h"

#include <string.h>
#include <utf8proc.h>

size_t utf8_decode(const char *text, size_t size, uint32_t *code_point)
{
    utf8proc_int32_t c;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)size, &c);

    *code_point = length > 0 ? (uint32_t)c : UTF8_INVALID;
    return length > 0 ? (size_t)length : 1;
}

bool utf8_is_valid(const char *text, size_t size)
{
    uint32_t c = 0;

    for (size_t at = 0; at < size && c != UTF8_INVALID;)
        at += utf8_decode(text + at, size - at, &c);
    return c != UTF8_INVALID;
}

void utf8_append(byte_buffer *out, uint32_t code_point)
{
    utf8proc_int32_t c = (utf8proc_int32_t)code_point;
    uint8_t bytes[4];

    buffer_append(
        out, bytes,
        (size_t)utf8proc_encode_char(utf8proc_codepoint_valid(c) ? c : UTF8_REPLACEMENT, bytes));
}

/* Unlike utf8proc, terminals give a spacing mark a column, and join a Hangul syllable's letters. */
size_t utf8_columns(uint32_t code_point)
{
    const utf8proc_property_t *is = utf8proc_get_property((utf8proc_int32_t)code_point);

    if (is->boundclass == UTF8PROC_BOUNDCLASS_V || is->boundclass == UTF8PROC_BOUNDCLASS_T)
        return 0;
    return is->category == UTF8PROC_CATEGORY_MC ? 1 : is->charwidth;
}

void utf8_append_repaired(byte_buffer *out, const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        uint32_t c;

        at += utf8_decode(text + at, size - at, &c);
        utf8_append(out, c);
    }
}

char *utf8_repaired(const char *text, size_t most_bytes)
{
    byte_buffer out = {0};

    if (!text)
        return NULL;
    utf8_append_repaired(&out, text, strnlen(text, most_bytes));
    return buffer_take(&out);
}

void utf8_append_file_text(byte_buffer *out, const char *bytes, size_t size)
{
    if (size >= 3 && memcmp(bytes, UTF8_MARK, 3) == 0)
        utf8_append_repaired(out, bytes + 3, size - 3);
    else if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        utf8_append_converted(out, bytes + 2, size - 2, ENCODING_UTF16_LE);
    else if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        utf8_append_converted(out, bytes + 2, size - 2, ENCODING_UTF16_BE);
    else
        utf8_append_repaired(out, bytes, size);
}

static bool is_invisible_control(uint32_t c)
{
    return (c >= 0x80 && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void utf8_append_printable(byte_buffer *out, const char *text)
{
    for (size_t size = strlen(text), at = 0; at < size;) {
        uint32_t c;
        size_t length = utf8_decode(text + at, size - at, &c);

        if (c < 0x20 || c == 0x7f || c == UTF8_INVALID)
            buffer_printf(out, "\\x%02x", (unsigned char)text[at]);
        else if (is_invisible_control(c))
            buffer_printf(out, "\\u%04x", (unsigned)c);
        else
            buffer_append(out, text + at, length);
        at += length;
    }
}

char *utf8_printable(const char *text)
{
    byte_buffer out = {0};

    utf8_append_printable(&out, text);
    return buffer_take(&out);
}
