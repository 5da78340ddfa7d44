/* Counts terminal columns. Windows has no wcwidth, so the common blocks are listed here. */
#include "output/text/width.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

static size_t character_width(uint32_t c)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } blocks[] = {
        {0x300, 0x36f, 0},     {0x1100, 0x115f, 2},   {0x1ab0, 0x1aff, 0},   {0x1dc0, 0x1dff, 0},
        {0x200b, 0x200f, 0},   {0x20d0, 0x20ff, 0},   {0x2e80, 0x303e, 2},   {0x3041, 0xa4cf, 2},
        {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},   {0xfe20, 0xfe2f, 0},
        {0xfe30, 0xfe6f, 2},   {0xff01, 0xff60, 2},   {0xffe0, 0xffe6, 2},   {0x1f300, 0x1f64f, 2},
        {0x1f680, 0x1f6ff, 2}, {0x1f900, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };

    for (size_t i = 0; i < COUNT_OF(blocks) && c >= blocks[i].first; i++) {
        if (c <= blocks[i].last)
            return blocks[i].width;
    }
    return 1;
}

/* Steps `*at` over one character and returns its width. */
static size_t step(const char *text, size_t size, size_t *at)
{
    uint32_t c = 0;

    *at += utf8_decode(text + *at, size - *at, &c);
    return character_width(c);
}

size_t width_of(const char *text)
{
    size_t width = 0;

    for (size_t size = strlen(text), at = 0; at < size;)
        width += step(text, size, &at);
    return width;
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
