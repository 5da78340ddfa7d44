/* Finds the source files that debug information names, and tells whether they have changed. */
#ifndef IMAGE_SOURCE_FILE_H
#define IMAGE_SOURCE_FILE_H

#include "support/buffer.h"
#include "support/list.h"

/* Adds the files that could be the one which the compiler named `recorded`, best first: that very
 * path, and then ever shorter tails of it below each of `roots`, which ends with NULL. */
void source_file_candidates(const char *recorded, const char *const *roots, string_list *paths);

/* Whether the bytes have this digest, with either kind of line end: checkouts differ in those. */
bool source_file_matches(const byte_buffer *bytes, const char *digest_hex);

#endif
