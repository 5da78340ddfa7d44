/* Keeps apart static functions of one image that have the same stable id, as when one source is
 * compiled twice. */
#ifndef STORE_NAMESAKES_H
#define STORE_NAMESAKES_H

#include "ingest/store/store.h"

/* For the store's trace. In order of address the first keeps the id, and the others get ids made
 * from it and their places, which are the same in every trace of the image. */
void store_separate_namesakes(trace_store *store);

#endif
