/* Wildcard matching of a whole text: `*` is any text, folders included, and `?` one character.
 *
 * Every other character stands for itself, so `operator[]` needs no escaping. */
#ifndef SUPPORT_GLOB_H
#define SUPPORT_GLOB_H

#include <stdbool.h>

bool glob_match(const char *pattern, const char *text);
/* As Windows compares paths: either slash, and ASCII letters in either case. */
bool glob_match_path(const char *pattern, const char *path);

#endif
