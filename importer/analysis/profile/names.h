/* The shorter forms of a demangled C++ name. Each takes time in proportion to the name's size.
 *
 * A `char *` result is the caller's to free, and a constant one is kept (see kept.h). */
#ifndef ANALYSIS_NAMES_H
#define ANALYSIS_NAMES_H

#include <stddef.h>

#define ELLIPSIS "…"

/* The qualified name without return type, template arguments or parameters: "ns::box::get" for
 * "int ns::box<int>::get(char) const". */
char *name_bare(const char *name);
/* The last component of a bare name: "get". */
const char *name_last(const char *bare);

/* Shortens a name until it measures `room` or less, or is bare. Its parts go in this order: access
 * words and the like, the return type, template arguments from the innermost, parameters. */
char *name_shorten(const char *name, size_t room, size_t (*measure)(const char *));
/* The same, and then only the end of a bare name that is still too long. */
const char *name_for_message(const char *name, size_t characters);

/* For each name, the words that tell it from other names that have the same shortened form, such as
 * "long" or "int, float", or NULL if there are no such others. The caller frees the array too. */
char **names_differences(const char *const *names, const char *const *shortened, size_t count);

#endif
