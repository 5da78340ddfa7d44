/* File names, in UTF-8. A `char *` result is the caller's to free. */
#ifndef SUPPORT_PATH_H
#define SUPPORT_PATH_H

#include "support/list.h"

/* `name` alone if it is absolute or `folder` is empty. */
char *path_join(const char *folder, const char *name);
/* The last component. Either slash separates, on every host: traces hold Windows paths. */
const char *path_name(const char *path);
/* The last component's last dot and what follows, or "". */
const char *path_extension(const char *path);
/* The last component without its extension. */
char *path_stem(const char *path);
/* All but the last component, or ".". */
char *path_folder(const char *path);

/* Whether it names one place on this host, whatever the current folder. */
bool path_is_absolute(const char *path);
/* Resolves "." and ".." by the text alone, and gives forward slashes on Windows. */
char *path_normalise(const char *path);
/* Absolute and normalised. The file need not exist. */
char *path_absolute(const char *path);
/* With links followed, or NULL if there is no such file. */
char *path_resolve(const char *path);
/* The absolute form to hand to a library that opens the file itself: on Windows it has backslashes
 * and, when long, the prefix that lifts the length limit. */
char *path_for_system(const char *path);

/* The running program's file and its folder, with links followed. */
bool path_of_executable(char **path, error_info *error);
bool path_executable_folder(char **folder, error_info *error);
/* Adds the folders of PATH. */
void path_search_folders(string_list *folders);
/* Finds a program on PATH, or where `name` says if it has a folder; Windows also tries ".exe".
 * Returns NULL if there is none. */
char *path_find_program(const char *name);

#endif
