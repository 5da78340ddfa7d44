/* The Wine prefix that programs run in. */
#ifndef HOST_WINE_PREFIX_H
#define HOST_WINE_PREFIX_H

#include "support/list.h"

/* Makes the prefix unless it is ready. One that exists is never changed. */
bool wine_prefix_prepare(const char *wine, const char *prefix, error_info *error);

#endif
