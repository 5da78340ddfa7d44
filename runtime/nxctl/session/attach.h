/* Opens a process and its beacon, and keeps other samplers away from it. */
#ifndef SAMPLER_ATTACH_H
#define SAMPLER_ATTACH_H

#include "base/base.h"
#include "nxp_beacon.h"

typedef struct {
    HANDLE process, section, claim;
    nxp_beacon *beacon;
    uint64_t created; /* a FILETIME */
    char *program;
} attachment;

/* Without `to_sample`, it can only see the process end. A failure is printed. Starts as {0}, and
 * needs closing either way. */
bool attach(attachment *attached, DWORD process_id, bool to_sample);
void attach_close(attachment *attached);

/* Lets a runtime that waits for the sampler go on. */
void attach_notice(const attachment *attached, DWORD process_id);

/* Whether a runtime or a sampler has made the process's beacon. */
bool attach_has_beacon(DWORD process_id);

#endif
