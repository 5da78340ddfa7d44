#include "base/text.h"

#include "base/stream.h"

#include <stdarg.h>

static uint32_t next_character(const wchar_t **text)
{
    uint32_t unit = *(*text)++;

    if (IS_HIGH_SURROGATE(unit) && IS_LOW_SURROGATE(**text))
        return 0x10000 + ((unit & 0x3FF) << 10) + (*(*text)++ & 0x3FFU);
    return IS_HIGH_SURROGATE(unit) || IS_LOW_SURROGATE(unit) ? 0xFFFD : unit;
}

/* WideCharToMultiByte fails outright where this cuts between characters. */
size_t nxp_to_utf8(char *out, size_t size, const wchar_t *text)
{
    static const uint8_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t length = 0;

    while (*text) {
        uint32_t character = next_character(&text);
        unsigned extra = (unsigned)(character > 0x7F) + (character > 0x7FF) + (character > 0xFFFF);

        if (length + extra + 1 >= size)
            break;
        out[length++] = (char)(lead[extra] | character >> (6 * extra));
        while (extra--)
            out[length++] = (char)(0x80 | (character >> (6 * extra) & 0x3F));
    }
    out[length] = '\0';
    return length;
}

size_t nxp_utf8_prefix(const char *text, size_t most)
{
    size_t length = nxp_min(nxp_length(text), most);

    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

size_t nxp_widen(wchar_t *out, size_t size, const char *text)
{
    size_t length = 0;

    for (; text[length] && length + 1 < size; length++)
        out[length] = (uint8_t)text[length];
    out[length] = L'\0';
    return length;
}

static char *put_text(char *out, const char *end, const char *text)
{
    while (*text && out < end)
        *out++ = *text++;
    return out;
}

static char *put_number(char *out, const char *end, uint64_t value, unsigned base)
{
    char digits[21];
    char *first = digits + sizeof digits - 1;

    *first = '\0';
    do {
        *--first = "0123456789ABCDEF"[value % base];
        value /= base;
    } while (value);
    return put_text(out, end, first);
}

static size_t format_list(char *start, size_t size, const char *format, va_list arguments)
{
    const char *end = start + size - 1;
    char *out = start;

    for (; *format && out < end; format++) {
        unsigned longs = 0;

        if (*format != '%') {
            *out++ = *format;
            continue;
        }
        while (*++format == 'l')
            longs++;
        if (*format == 's' && longs)
            out += nxp_to_utf8(out, (size_t)(end - out) + 1, va_arg(arguments, const wchar_t *));
        else if (*format == 's')
            out = put_text(out, end, va_arg(arguments, const char *));
        else if (longs == 2)
            out = put_number(out, end, va_arg(arguments, uint64_t), *format == 'x' ? 16 : 10);
        else
            out = put_number(out, end, va_arg(arguments, unsigned long), 10);
    }
    *out = '\0';
    return (size_t)(out - start);
}

size_t nxp_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t length = format_list(out, size, format, arguments);
    va_end(arguments);
    return length;
}

void nxp_format_wide(wchar_t *out, size_t size, const char *text, uint64_t number)
{
    char narrow[96];

    nxp_format(narrow, sizeof narrow, "%s%llu", text, number);
    nxp_widen(out, size, narrow);
}

void nxp_say(const char *format, ...)
{
    char line[NXP_STREAM_LINE_SIZE];
    size_t length = nxp_format(line, sizeof line, "nxprof: ");
    va_list arguments;

    va_start(arguments, format);
    length += format_list(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    line[length++] = '\n';
    line[length] = '\0';
    nxp_stream_write(line, length);
}
