/* The lock over the shared state, and the journal that lets its holder die at any instruction.
 *
 * ExitProcess kills the writer wherever it is, and the exiting thread must then finish the trace.
 * So stores that only make sense together go through the journal: the next holder completes a set
 * that was begun, and never sees a part of one. No hook takes the lock on its fast path. */
#ifndef NXP_LOCK_H
#define NXP_LOCK_H

#include "base/base.h"

enum { NXP_JOURNAL_LENGTH = 16 };

typedef struct nxp_lock {
    HANDLE mutex; /* a kernel mutex, because it has time-outs and reports a dead holder */
    bool held;
    bool sealed;
    size_t count;
    struct {
        volatile uint64_t *place;
        uint64_t value;
    } stores[NXP_JOURNAL_LENGTH];
    void *copy_to;
    const void *copy_from;
    size_t copy_size;
} nxp_lock;

bool nxp_lock_init(void);

/* The caller is inside a visit. */
bool nxp_lock_acquire(DWORD timeout_ms);
void nxp_lock_release(void);

/* Nothing changes until nxp_journal_commit. `place` is any aligned 64-bit field. A set has at most
 * NXP_JOURNAL_LENGTH stores, and one copy, which is made before them. */
void nxp_journal_store(volatile void *place, uint64_t value);
void nxp_journal_copy(void *to, const void *from, size_t size);
void nxp_journal_commit(void);

#endif
