/* Makes demangled C++ names fit, by dropping what says least first. */
#ifndef TEXT_SHORT_NAME_H
#define TEXT_SHORT_NAME_H

#include "support/buffer.h"

/* Appends a printable name in at most `columns`. One that fits is not changed. */
void short_name_append(byte_buffer *out, const char *name, size_t columns);

/* The qualified name without return type, template arguments or parameters, for the caller to
 * free: "ns::box::get" for "int ns::box<int>::get(char) const". */
char *short_name_bare(const char *name);
/* The last component of a bare name: "get". */
const char *short_name_last(const char *bare);

#endif
