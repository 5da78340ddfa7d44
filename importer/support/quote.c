/* Quotes an argument for a Windows command line, on any host. */
#include "support/process.h"

#include <string.h>

void process_quote_windows(byte_buffer *line, const char *argument)
{
    if (*argument && !strpbrk(argument, " \t\n\v\"")) {
        buffer_append_text(line, argument);
        return;
    }
    buffer_append_char(line, '"');
    for (const char *c = argument;; c++) {
        size_t slashes = strspn(c, "\\");

        c += slashes;
        /* Backslashes are special only before a quote, the closing one included. */
        if (*c == '"' || !*c)
            slashes = slashes * 2 + (*c == '"');
        memset(buffer_extend(line, slashes), '\\', slashes);
        if (!*c)
            break;
        buffer_append_char(line, *c);
    }
    buffer_append_char(line, '"');
}
