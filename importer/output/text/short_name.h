/* Makes a name fit a terminal's columns. */
#ifndef TEXT_SHORT_NAME_H
#define TEXT_SHORT_NAME_H

#include "analysis/profile/names.h"
#include "support/buffer.h"

/* The room for a name when short ones are asked for. */
enum { SHORT_NAME_COLUMNS = 48 };

/* Appends a printable name in at most `columns`. One that fits is not changed. */
void short_name_append(byte_buffer *out, const char *name, size_t columns);

#endif
