/* The text of a -profile-list file. */
#ifndef SUPPORT_LIST_FILE_H
#define SUPPORT_LIST_FILE_H

#include "support/list.h"

/* Adds every line, without its comment and outer blanks. Empty ones stay, to keep the numbering. */
bool list_file_read(const char *path, string_list *lines, error_info *error);

#endif
