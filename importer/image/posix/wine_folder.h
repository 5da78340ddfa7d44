/* Which folder is the Wine prefix that programs run in. */
#ifndef IMAGE_WINE_FOLDER_H
#define IMAGE_WINE_FOLDER_H

#include <stdbool.h>

/* Stands in the prefix while it is being made, so that an interrupted attempt is taken up again. */
#define WINE_FOLDER_UNFINISHED "nxprof-unfinished"

/* WINEPREFIX, or else ~/.wine if it exists, or else our own in the user's cache folder. The caller
 * frees it. NULL if there is no home folder. */
char *wine_folder_choose(void);
bool wine_folder_is_ready(const char *prefix);

#endif
