/* Writes what the program says itself: the ends of its frames, and its marks. */
#ifndef REPLAY_MARKS_H
#define REPLAY_MARKS_H

#include "ingest/store/store.h"

/* Returns false if the id was defined before. The first definition stays. */
bool store_text(trace_store *store, uint32_t id, const char *text);

#endif
