/* Where even the bare name is too wide, drops scopes from the left, and as a last resort its
 * middle. */

#include "output/text/width.h"

#include <stdlib.h>
#include <string.h>

#define DROPPED_SCOPES ELLIPSIS "::"

char *short_name(const char *name, size_t columns)
{
    byte_buffer out = {0};
    char *text = name_shorten(name, columns, width_of);
    const char *tail = text, *last = name_last(text);
    size_t width = width_of(text), mark = 0;

    while (tail < last && width + mark > columns) {
        const char *next = strstr(tail, "::") + 2;

        width -= width_of_part(tail, (size_t)(next - tail));
        mark = width_of(DROPPED_SCOPES);
        tail = next;
    }
    if (mark && width + mark <= columns)
        buffer_append_text(&out, DROPPED_SCOPES);
    width_append_cut(&out, tail, columns);
    free(text);
    return buffer_take(&out);
}
