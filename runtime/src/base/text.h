/* Formatting, and the runtime's messages. Thread-safe, and allocates nothing. */
#ifndef NXP_TEXT_H
#define NXP_TEXT_H

#include "base/base.h"

/* The formats know %s, %ls, %lu, %llu and %llx. Text that does not fit is cut. */
__attribute__((format(printf, 3, 4))) size_t nxp_format(char *out, size_t size, const char *format,
                                                        ...);

/* ASCII text and then a decimal number, as the name of a window or a kernel object. */
void nxp_format_wide(wchar_t *out, size_t size, const char *text, uint64_t number);

/* Writes "nxprof: ", the text and a line end to standard error, in one piece. */
__attribute__((format(printf, 1, 2))) void nxp_say(const char *format, ...);

/* The length of the longest run of whole characters that fits `most` bytes. */
size_t nxp_utf8_prefix(const char *text, size_t most);

/* Both end `out` in NUL and return its length. nxp_widen takes ASCII. */
size_t nxp_to_utf8(char *out, size_t size, const wchar_t *text);
size_t nxp_widen(wchar_t *out, size_t size, const char *text);

#endif
