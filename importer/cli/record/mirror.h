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
    const char *ledger; /* a file outside the mirror, in which it lists its hard links */
} folder_mirror;

/* Only works out the names. `real_folder` is absolute, with no link in it. */
void mirror_plan(folder_mirror *mirror, const char *real_folder, const char *root);
/* Makes the folders, and replaces all in them but the own files by fresh links. So the mirror must
 * hold no output. */
bool mirror_link(folder_mirror *mirror, error_info *error);
/* Whether a program has created something in it. */
bool mirror_holds_output(const folder_mirror *mirror);
/* Moves that to the real folders, but over no file that was written later. Warns of what stays, and
 * returns whether nothing does. */
bool mirror_carry_over(const folder_mirror *mirror);
void mirror_free(folder_mirror *mirror);

static inline const char *mirror_folder(const folder_mirror *mirror)
{
    return mirror->folders.items[mirror->folders.count - 1];
}

#endif
