/* Fills nxp_source_digest. Private to this folder. */
#ifndef SAMPLES_SOURCES_H
#define SAMPLES_SOURCES_H

#include "image/debug_file.h"
#include "ingest/store/store.h"

/* `files` are valid UTF-8 and can repeat. It sorts them. */
void sources_store(trace_store *store, const char *build_id, string_list *files,
                   const char *image_path, const debug_file *debug);

#endif
