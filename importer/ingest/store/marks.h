/* Writes what the program says itself: the ends of its frames, and its marks. */
#ifndef STORE_MARKS_H
#define STORE_MARKS_H

#include "ingest/store/store.h"

/* `start` can be STORE_NULL, and `stack_id` 0. */
void store_frame(trace_store *store, int64_t thread_id, int64_t start, uint64_t end);
void store_mark(trace_store *store, int64_t thread_id, uint64_t time, uint32_t text,
                int64_t stack_id);
/* Returns false if the id was defined before. The first definition stays. */
bool store_text(trace_store *store, uint32_t id, const char *text);

#endif
