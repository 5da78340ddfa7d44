/* The system's processes, and their environments. */
#ifndef SAMPLER_PROCESSES_H
#define SAMPLER_PROCESSES_H

#include "base/base.h"

typedef struct {
    DWORD id, parent_id;
    uint64_t created; /* a FILETIME */
} listed_process;

/* Starts as {0}. */
typedef struct {
    listed_process *items;
    size_t count, capacity;
    void *raw;
    ULONG raw_size;
} process_listing;

bool processes_list(process_listing *listing);
void processes_free(process_listing *listing);

/* A copy of the process's block of variables, for the caller to free. NULL if it cannot be read,
 * which may be because the process has only just been made. */
wchar_t *processes_read_environment(DWORD process_id);
/* Whether the block gives the variable this value, in any case. NULL stands for any value. */
bool environment_has(const wchar_t *block, const wchar_t *name, const wchar_t *value);
/* Copies the block's NEXUS_PROFILE_* variables, as many as fit, to `room` characters that are 0.
 * Returns the room that all of them need, with the block's end. */
size_t environment_copy_ours(const wchar_t *block, wchar_t *out, size_t room);

#endif
