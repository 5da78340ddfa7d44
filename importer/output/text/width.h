/* How much room text takes on a terminal, and making it fit. It has been through
 * utf8_append_printable. */
#ifndef TEXT_WIDTH_H
#define TEXT_WIDTH_H

#include "analysis/profile/names.h"
#include "support/buffer.h"

size_t width_of(const char *text);
size_t width_of_part(const char *text, size_t size);
/* Appends the text, with an ellipsis for its middle if it is wider than `columns`. */
void width_append_cut(byte_buffer *out, const char *text, size_t columns);

/* The room for a name when short ones are asked for. */
enum { SHORT_NAME_COLUMNS = 48 };

/* A printable name in at most `columns`, for the caller to free. One that fits is not changed. */
char *short_name(const char *name, size_t columns);

#endif
