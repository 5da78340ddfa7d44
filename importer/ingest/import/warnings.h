/* Says on standard error what a trace lacks: losses, damage, open frames and import issues. */
#ifndef IMPORT_WARNINGS_H
#define IMPORT_WARNINGS_H

#include "ingest/store/store.h"

/* For the store's trace, which the messages call `name`. A sound trace gets none. */
void warnings_print(trace_store *store, const char *name);

#endif
