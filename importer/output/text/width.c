/* Counts terminal columns. Windows has no wcwidth, so width_table.py makes a table. */
#include "output/text/width.h"

#include "output/text/width_table.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

static int compare_with_range(const void *key, const void *item)
{
    const uint32_t *c = key, *range = item;

    return (*c > range[1]) - (*c < range[0]);
}

static size_t character_width(uint32_t c)
{
    if (c < no_columns[0][0])
        return 1;
    if (bsearch(&c, no_columns, COUNT_OF(no_columns), sizeof *no_columns, compare_with_range))
        return 0;
    if (bsearch(&c, two_columns, COUNT_OF(two_columns), sizeof *two_columns, compare_with_range))
        return 2;
    return 1;
}

/* Steps `*at` over one character and returns its width. */
static size_t step(const char *text, size_t size, size_t *at)
{
    uint32_t c = 0;

    *at += utf8_decode(text + *at, size - *at, &c);
    return character_width(c);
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
