/* The hashes by which compilers identify a source file. */
#ifndef IMAGE_DIGEST_H
#define IMAGE_DIGEST_H

#include "support/list.h"

#include <stdint.h>

/* Each algorithm is known by the size of its result. */
enum { DIGEST_MD5 = 16, DIGEST_SHA1 = 20, DIGEST_SHA256 = 32 };

/* Upper-case hexadecimal. Empty for none. */
typedef struct {
    char hex[2 * DIGEST_SHA256 + 1];
} file_digest;

/* What debug information says of its source files: NAME/DIGEST, without the file's folder. */
typedef string_list source_checksums;

/* Gives none for a size that no algorithm has. */
file_digest digest_of(size_t digest_bytes, const void *data, size_t size);

/* Ignores a digest of a size that no algorithm has. */
void checksums_add(source_checksums *list, const char *path, const uint8_t *digest, size_t size);
/* In a sorted list, adds the digests of the files that have this path's name. */
void checksums_find(const source_checksums *list, const char *path, string_list *digests);

#endif
