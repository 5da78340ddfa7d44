/* The driver's temporary folder, made at first use. Not thread-safe. */
#ifndef DRIVER_SCRATCH_H
#define DRIVER_SCRATCH_H

#include "driver/response.h"

/* Borrowed until scratch_remove. NULL on failure. */
const char *scratch_folder(error_info *error);
/* A new name in it, for the caller to free. NULL on failure. */
char *scratch_path(const char *extension, error_info *error);
/* Writes a response file, and returns the argument that names it. NULL on failure. */
char *scratch_response(const byte_buffer *text, quoting_style style, error_info *error);
void scratch_remove(void);

#endif
