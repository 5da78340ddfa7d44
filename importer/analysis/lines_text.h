/* Finds and reads source files. */
#ifndef ANALYSIS_LINES_TEXT_H
#define ANALYSIS_LINES_TEXT_H

#include "support/buffer.h"
#include "support/list.h"

#include <stdint.h>

typedef struct {
    char *path;
    char *problem; /* why it could not be read, or NULL */
    byte_buffer text;
    ARRAY_OF(size_t) starts; /* of each line */
} source_text;

/* The files that have been read, so that none is read twice. Starts as {0}. */
typedef ARRAY_OF(source_text *) source_files;

/* Looks for the file that the compiler named `recorded`: there, and then by ever shorter tails of
 * that path below each of `roots`, which ends with NULL. Returns NULL or a path to free. */
char *source_find(const char *recorded, const char *const *roots);

const source_text *source_read(source_files *files, const char *path);
void source_files_free(source_files *files);

/* Lines count from 1. This one's text is for the caller to free, and NULL if there is none. */
char *source_line(const source_text *source, int64_t number);
/* The last line of the body that opens at a line of the file. */
int64_t source_body_end(const source_text *source, int64_t first_line);

#endif
