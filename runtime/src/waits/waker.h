/* Decides which of an object's signals ended a wait that has just succeeded.
 *
 * The system does not say, so this goes by the order of the calls. Where that leaves two threads,
 * it names neither. */
#ifndef NXP_WAKER_H
#define NXP_WAKER_H

#include "base/base.h"
#include "nxp_waits.h"

typedef enum nxp_verdict {
    NXP_VERDICT_UNSEEN,  /* no signal explains it */
    NXP_VERDICT_READY,   /* the object was signalled before the wait began */
    NXP_VERDICT_UNCLEAR, /* several signals could */
    NXP_VERDICT_FOUND,
} nxp_verdict;

typedef struct nxp_waker {
    nxp_verdict verdict;
    nxp_wait_kind kind;   /* of the object, or 0 if that is not known */
    nxp_wait_cause cause; /* the rest are only for NXP_VERDICT_FOUND */
    uint32_t thread_id;
    uint32_t stack;
    uint64_t time;
} nxp_waker;

typedef struct nxp_span {
    uint64_t start;
    uint64_t end;
} nxp_span;

/* A wait that nothing explains is taken to have blocked if it lasted BRIEF, and so is one for an
 * object that seemed to be ready if it lasted LONG. */
enum { NXP_BRIEF_NS = 50000, NXP_LONG_NS = 10000000 };

bool nxp_span_lasts(nxp_span span, uint64_t ns);

/* The last release. `excludes` says that the caller now holds the lock alone. */
nxp_waker nxp_waker_of_lock(uint64_t object, nxp_span span, bool excludes);

/* The first signal that no other waiter has used. `has_rivals` says that others wait too. */
nxp_waker nxp_waker_of_signal(uint64_t object, nxp_span span, bool has_rivals);

#endif
