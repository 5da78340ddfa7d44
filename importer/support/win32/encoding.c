/* Converts text to UTF-8 with Windows' own calls. */
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>
#include <windows.h>

void utf8_append_converted(byte_buffer *out, const void *bytes, size_t size, text_encoding from)
{
    wchar_t *wide = memory_alloc(size + 1, sizeof *wide);
    int count = (int)((size + 1) / 2), room = (int)(3 * size);

    wide[size / 2] = UTF8_REPLACEMENT; /* for half a unit at the end */
    if (from == ENCODING_WINDOWS_1252)
        count = MultiByteToWideChar(1252, 0, bytes, (int)size, wide, (int)size);
    else if (from == ENCODING_UTF16_BE)
        _swab((char *)bytes, (char *)wide, (int)(size & ~(size_t)1));
    else
        memcpy(wide, bytes, size & ~(size_t)1);
    room -= WideCharToMultiByte(CP_UTF8, 0, wide, count, buffer_extend(out, 3 * size), room, NULL,
                                NULL);
    buffer_truncate(out, out->size - (size_t)room);
    free(wide);
}
