/* Counts terminal columns. */
#include "output/text/width.h"

#include "support/utf8.h"

#include <string.h>

/* Steps `*at` over one character and returns its width. */
static size_t step(const char *text, size_t size, size_t *at)
{
    uint32_t c = 0;

    *at += utf8_decode(text + *at, size - *at, &c);
    return utf8_columns(c);
}

size_t width_of_part(const char *text, size_t size)
{
    size_t width = 0;

    for (size_t at = 0; at < size;)
        width += step(text, size, &at);
    return width;
}

size_t width_of(const char *text)
{
    return width_of_part(text, strlen(text));
}

void width_append_cut(byte_buffer *out, const char *text, size_t columns)
{
    size_t size = strlen(text), rest = width_of(text), used = 0, at = 0;

    if (rest <= columns || columns == 0) {
        buffer_append(out, text, columns ? size : 0);
        return;
    }
    for (size_t next = 0;; at = next) {
        size_t width = step(text, size, &next);

        if (used + width > columns / 2)
            break;
        used += width;
    }
    buffer_append(out, text, at);
    buffer_append_text(out, ELLIPSIS);
    for (rest -= used; used + 1 + rest > columns;)
        rest -= step(text, size, &at);
    buffer_append_text(out, text + at);
}
