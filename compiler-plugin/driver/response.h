/* Response files, read and quoted as Clang does. */
#ifndef DRIVER_RESPONSE_H
#define DRIVER_RESPONSE_H

#include "support/buffer.h"
#include "support/list.h"

typedef enum {
    QUOTING_POSIX,
    QUOTING_WINDOWS,
    QUOTING_MICROSOFT_LINKER /* Windows' quoting, in a file that link.exe can read */
} quoting_style;

/* Appends the next argument in `text` to `word` and returns what follows it, or NULL at the end. */
const char *response_next_word(const char *text, quoting_style style, byte_buffer *word);
void response_append_word(byte_buffer *text, quoting_style style, const char *word);
/* Appends the file as UTF-8. Without a byte order mark its bytes stay as they are. */
bool response_read(const char *path, byte_buffer *text, error_info *error);

#endif
