/* Looks for the image that a recording names. Only the very build will do. */
#ifndef IMAGE_SEARCH_H
#define IMAGE_SEARCH_H

#include "image/image.h"

typedef enum { SEARCH_FOUND, SEARCH_MISSING, SEARCH_MISMATCH } search_status;

/* Adds the file's name in each of `folders`, also in lower case, since Windows ignores case. */
void search_add_places(string_list *places, const string_list *folders, const char *recorded);

/* Adds the folders of this machine that _NT_SYMBOL_PATH and _NT_ALT_SYMBOL_PATH name. */
void search_add_symbol_path(string_list *folders);
/* Adds the places that Microsoft's debuggers try below each folder. One is named after the
 * extension of `image`. `key` is the file's folder in a symbol store, or NULL for all of them. */
void search_add_symbol_places(string_list *places, const string_list *folders, const char *recorded,
                              const char *image, const char *key);
/* The same, for an image. */
void search_add_image_places(string_list *places, const string_list *folders, const char *recorded);

/* Opens the first of `places` that is the build. `*path` is that place, or else the first that
 * holds another file, or NULL. The caller frees it, and closes the image, which starts as {0}. */
search_status search_image(const string_list *places, uint64_t build_id, image_file *image,
                           char **path);

#endif
