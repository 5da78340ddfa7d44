/* The file that `nxprof record` leaves in a recording's folder, so that the folder stands alone.
 *
 * It says which recording this is, and keeps what the images and their debug files said of the
 * sampled addresses. It is an SQLite database, whose layout is not public. */
#ifndef MANIFEST_MANIFEST_H
#define MANIFEST_MANIFEST_H

#include "ingest/store/store.h"

#define MANIFEST_NAME "recording.nxinfo"

typedef struct {
    char *program; /* its file's name, in lower case */
    int64_t id;    /* the same only in a copy */
    int64_t started_ms;
} recording_identity;

/* Marks the folder as a new recording of the program. */
bool manifest_create(const char *folder, const char *program, error_info *error);
/* Copies the names, lines and source digests of the recording's run into its manifest. */
bool manifest_keep_names(const char *folder, sqlite3 *database, int64_t run_id, error_info *error);
void manifest_remove(const char *folder);

/* To read it. Close it either way. */
bool manifest_open(const char *path, sqlite3 **manifest, error_info *error);
/* The caller frees the program's name. */
bool manifest_read_identity(const char *path, recording_identity *identity, error_info *error);
/* Gives the run's addresses what the manifests beside its files have for them, within the store's
 * transaction. Returns whether any address changed. */
bool manifest_apply_names(trace_store *store, int64_t run_id);

#endif
