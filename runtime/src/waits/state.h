/* This layer's part of the shared state: see base/state.h. It is constant once it is filled. */
#ifndef NXP_WAITS_STATE_H
#define NXP_WAITS_STATE_H

#include "base/base.h"

/* NtQueryObject, NtQueryEvent and NtQuerySemaphore. */
typedef LONG(NTAPI *nxp_query)(HANDLE handle, int what, void *answer, ULONG size, ULONG *needed);

struct nxp_waits_state {
    struct nxp_signal_log *logs; /* NULL unless waits are recorded; never freed */
    nxp_query query_object;      /* these three can be NULL */
    nxp_query query_event;
    nxp_query query_semaphore;
};

extern struct nxp_waits_state *nxp_waits_state;

#endif
