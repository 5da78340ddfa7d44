/* Shows a procedure's source. */
#ifndef NXPROF_SOURCE_H
#define NXPROF_SOURCE_H

#include "support/error.h"

#include <stdint.h>

/* Looks for the file that the compiler named `recorded`: there, and then by ever shorter tails of
 * that path below each of `roots`, which ends with NULL. Returns NULL or a path to free. */
char *source_find(const char *recorded, const char *const *roots);

/* Prints numbered lines from `first_line` to the end of the body that opens there. */
bool source_print(const char *path, int64_t first_line, error_info *error);

#endif
