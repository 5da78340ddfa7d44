/* Makes a name fit a terminal's columns. */
#ifndef TEXT_SHORT_NAME_H
#define TEXT_SHORT_NAME_H

#include "analysis/names.h"
#include "support/buffer.h"

/* Appends a printable name in at most `columns`. One that fits is not changed. */
void short_name_append(byte_buffer *out, const char *name, size_t columns);

#define short_name_bare name_bare

#endif
