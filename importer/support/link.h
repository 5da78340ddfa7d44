/* Second names for files and folders. */
#ifndef SUPPORT_LINK_H
#define SUPPORT_LINK_H

#include "support/error.h"

/* Makes `path` lead to `target`, which is absolute. Where Windows allows no symbolic link, a folder
 * gets a junction and a file a hard link, which needs both on one drive. */
bool link_make(const char *target, const char *path, error_info *error);
/* Whether it is a symbolic link or a junction. */
bool link_exists(const char *path);

#endif
