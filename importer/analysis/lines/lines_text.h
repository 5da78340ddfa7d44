/* Reads source files. */
#ifndef ANALYSIS_LINES_TEXT_H
#define ANALYSIS_LINES_TEXT_H

#include "support/buffer.h"
#include "support/list.h"

#include <stdint.h>

typedef struct {
    const char *path;
    const char *problem;                /* why it could not be read, or NULL */
    byte_buffer bytes, text;            /* as in the file, and as UTF-8 */
    string_list digests, other_digests; /* those that it is known to have, and not to have */
    ARRAY_OF(size_t) starts;            /* of each line */
} source_text;

/* Reads no file twice: the text lasts until the program ends. */
source_text *source_read(const char *path);
bool source_has_digest(source_text *source, const char *digest_hex);

/* Lines count from 1. This one's text is kept, and NULL if there is none. */
const char *source_line(const source_text *source, int64_t number);
/* The last line of the body that opens at a line of the file. */
int64_t source_body_end(const source_text *source, int64_t first_line);

#endif
