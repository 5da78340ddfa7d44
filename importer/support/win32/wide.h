/* Crosses between UTF-8 and Windows' UTF-16. Results are the caller's to free, and no conversion
 * changes GetLastError. */
#ifndef SUPPORT_WIN32_WIDE_H
#define SUPPORT_WIN32_WIDE_H

#include "support/error.h"

#include <stdint.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

wchar_t *wide_from_utf8(const char *text);
char *wide_to_utf8(const wchar_t *text);
/* As path_for_system. */
wchar_t *wide_path(const char *path);
/* A path from the system, without the long-path prefix and with forward slashes. */
char *wide_to_path(const wchar_t *path);
/* The file of a loaded module; NULL is the program. */
char *wide_module_path(HMODULE module);

/* Nanoseconds since 1970. */
int64_t wide_epoch_ns(FILETIME time);

/* Sets "ACTION OBJECT: " and the text of GetLastError, and returns false. */
bool wide_error(error_info *error, const char *action, const char *object);

#endif
