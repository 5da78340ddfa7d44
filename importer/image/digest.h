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

/* What debug information says of one source file. */
typedef struct {
    char *name; /* without its folder */
    file_digest digest;
} source_checksum;

typedef ARRAY_OF(source_checksum) source_checksums;

/* Gives none for a size that no algorithm has. */
file_digest digest_of(size_t digest_bytes, const void *data, size_t size);

/* Ignores a digest of a size that no algorithm has. */
void checksums_add(source_checksums *list, const char *path, const uint8_t *digest, size_t size);
/* Sorts by name, and drops repeats. */
void checksums_sort(source_checksums *list);
/* In a sorted list, adds the digests of the files that have this path's name. */
void checksums_find(const source_checksums *list, const char *path, string_list *digests);
void checksums_free(source_checksums *list);

#endif
