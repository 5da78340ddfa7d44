/* Names the functions of an image that is being hooked. */
#ifndef IMAGE_REWRITE_NAMING_H
#define IMAGE_REWRITE_NAMING_H

#include "image/debug_file.h"
#include "image/rewrite/copy.h"

/* Gives the parts their symbols and lines. Those from symbols and exports are set even if it fails.
 * `debug` is what debug_file_find found. */
bool naming_name_parts(code_survey *survey, const char *path, const debug_file *debug,
                       error_info *error);
/* Adds a procedure, with its name and stable id, for each function. */
void naming_add_procedures(hooked_copy *copy, const code_survey *survey, const char *module_name);

#endif
