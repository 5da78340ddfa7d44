/* A place from which a copy of a program finds its files as the original does.
 *
 * The mirror repeats the program's folder and each folder above it. Every other name in those is a
 * link to the real thing. What the program creates in them is moved to the real folder afterwards.
 */
#ifndef NXPROF_MIRROR_H
#define NXPROF_MIRROR_H

#include "support/list.h"

/* Starts as {0}. */
typedef struct {
    string_list real_folders, folders; /* from the root down to the program's */
    string_list own_names;             /* in the last: files that stand in for the real ones */
    string_list linked;                /* the paths of the links that were made */
} folder_mirror;

/* Only works out the names. `real_folder` is absolute, with no link in it. */
void mirror_plan(folder_mirror *mirror, const char *real_folder, const char *root);
/* Makes the folders, and replaces all in them but the own files by fresh links. */
bool mirror_link(folder_mirror *mirror, error_info *error);
/* Moves what has been created in the mirror, and warns of what it cannot carry over. With
 * `only_newer`, a real file that has been written since stays. */
void mirror_carry_over(const folder_mirror *mirror, bool only_newer);
void mirror_free(folder_mirror *mirror);

static inline const char *mirror_folder(const folder_mirror *mirror)
{
    return mirror->folders.items[mirror->folders.count - 1];
}

#endif
