/* Converts text to UTF-8 with iconv. */
#include "support/utf8.h"

#include <iconv.h>

void utf8_append_converted(byte_buffer *out, const void *bytes, size_t size, text_encoding from)
{
    static const char *const names[] = {"UTF-16LE", "UTF-16BE", "WINDOWS-1252"};
    iconv_t converter = iconv_open("UTF-8", names[from]);
    char *in = (char *)bytes;

    while (size) {
        size_t room = 3 * size;
        char *end = buffer_extend(out, room);

        iconv(converter, &in, &size, &end, &room);
        buffer_truncate(out, out->size - room);
        if (!size)
            break;
        /* Windows reads the five unassigned bytes of 1252 as the controls of those numbers. */
        if (from == ENCODING_WINDOWS_1252)
            buffer_printf(out, "\xc2%c", *in);
        else
            buffer_append_text(out, UTF8_REPLACEMENT_TEXT);

        size_t unit = from == ENCODING_WINDOWS_1252 || size == 1 ? 1 : 2;
        in += unit;
        size -= unit;
    }
    iconv_close(converter);
}
