/* The Wine prefix that programs run in. */
#ifndef HOST_WINE_PREFIX_H
#define HOST_WINE_PREFIX_H

#include "support/list.h"

/* WINEPREFIX, or else ~/.wine if it exists, or else our own in the user's cache folder. The caller
 * frees it. NULL if there is no home folder. */
char *wine_prefix_choose(void);
bool wine_prefix_is_ready(const char *prefix);
/* Makes the prefix unless it is ready. One that exists is never changed. */
bool wine_prefix_prepare(const char *wine, const char *prefix, error_info *error);

#endif
