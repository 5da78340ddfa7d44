/* Tells whether any of many names fits a pattern, without trying them all. */
#ifndef NXPROF_NAME_INDEX_H
#define NXPROF_NAME_INDEX_H

#include "support/list.h"

#include <stdbool.h>

/* Borrows the names. Push them all, and then sort. */
typedef ARRAY_OF(const char *) name_index;

void name_index_sort(name_index *index);
/* The glob may have `?`, and no `*`. */
bool name_index_matches(const name_index *index, const char *glob);

#endif
