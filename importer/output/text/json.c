/* Keeps no stack of open brackets, so nesting has no limit and is the caller's to balance. */
#include "output/text/json.h"

#include "support/utf8.h"

#include <math.h>
#include <string.h>

enum { FLUSH_SIZE = 1 << 16 };

static bool needs_escape(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* Nothing else can end or derail a script element, and C++ names are full of `<`. */
static bool ends_script(const char *at)
{
    return at[0] == '<' && (at[1] == '/' || at[1] == '!');
}

void json_quote(byte_buffer *out, const char *text)
{
    size_t size = strlen(text), copied = 0;

    buffer_append_char(out, '"');
    for (size_t at = 0; at < size;) {
        uint32_t c = (unsigned char)text[at];
        size_t length = c < 0x80 ? 1 : utf8_decode(text + at, size - at, &c);
        bool is_special = c == '"' || c == '\\';

        if (is_special || c == UTF8_INVALID || needs_escape(c) || ends_script(text + at)) {
            buffer_append(out, text + copied, at - copied);
            copied = at + length;
            if (is_special)
                buffer_printf(out, "\\%c", (char)c);
            else
                buffer_printf(out, "\\u%04x", c == UTF8_INVALID ? UTF8_REPLACEMENT : c);
        }
        at += length;
    }
    buffer_append(out, text + copied, size - copied);
    buffer_append_char(out, '"');
}

static void flush(json_writer *json)
{
    fwrite(buffer_text(&json->out), 1, json->out.size, json->stream);
    buffer_truncate(&json->out, 0);
}

static byte_buffer *begin_value(json_writer *json, const char *key)
{
    if (json->stream && json->out.size >= FLUSH_SIZE)
        flush(json);
    if (json->after_value)
        buffer_append_char(&json->out, ',');
    if (json->new_line)
        buffer_append_char(&json->out, '\n');
    if (key) {
        json_quote(&json->out, key);
        buffer_append_char(&json->out, ':');
    }
    json->after_value = true;
    json->new_line = false;
    return &json->out;
}

void json_raw(json_writer *json, const char *key, const char *encoded)
{
    buffer_append_text(begin_value(json, key), encoded);
}

void json_begin_object(json_writer *json, const char *key)
{
    json_raw(json, key, "{");
    json->after_value = false;
}

void json_end_object(json_writer *json)
{
    buffer_append_char(&json->out, '}');
    json->after_value = true;
}

void json_begin_array(json_writer *json, const char *key)
{
    json_raw(json, key, "[");
    json->after_value = false;
}

void json_end_array(json_writer *json)
{
    buffer_append_char(&json->out, ']');
    json->after_value = true;
}

void json_text(json_writer *json, const char *key, const char *text)
{
    if (text)
        json_quote(begin_value(json, key), text);
    else
        json_raw(json, key, "null");
}

/* Timelines write this for every call, and printf would take most of their time. */
void json_fixed(json_writer *json, const char *key, int64_t value, unsigned decimals)
{
    char digits[64], *end = digits + sizeof digits, *at = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

    for (unsigned place = 0; rest || place <= decimals; place++, rest /= 10) {
        if (place == decimals && decimals)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (value < 0)
        *--at = '-';
    buffer_append(begin_value(json, key), at, (size_t)(end - at));
}

void json_integer(json_writer *json, const char *key, int64_t value)
{
    json_fixed(json, key, value, 0);
}

void json_integers(json_writer *json, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_integer(json, NULL, values[i]);
}

void json_number(json_writer *json, const char *key, double value)
{
    if (isfinite(value))
        buffer_printf(begin_value(json, key), "%.15g", value);
    else
        json_raw(json, key, "null");
}

void json_new_line(json_writer *json)
{
    json->new_line = true;
}

void json_finish(json_writer *json)
{
    buffer_append_char(&json->out, '\n');
    flush(json);
    buffer_free(&json->out);
}
