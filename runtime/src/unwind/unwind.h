/* The calling thread's stack, for a hook on an import. Takes no lock.
 *
 * How to leave a frame depends only on its return address, so that is worked out once from the
 * image's unwind data and cached. The walk stops at code that is in no image, and at a frame whose
 * frame register is not rbp. */
#ifndef NXP_UNWIND_H
#define NXP_UNWIND_H

#include "imports/call.h"
#include "unwind/known.h"

enum { NXP_UNWIND_DEPTH = 200 };

/* Under the loader lock, before any hook runs. Does nothing the second time. */
bool nxp_unwind_init(void);

/* An image is unloading, and other code may take its addresses. */
void nxp_unwind_forget(void);

/* Stores the stack of the call's caller as NXP_DEFINITION_STACK has it, and returns its length. */
size_t nxp_unwind(const nxp_call *call, uint64_t frames[NXP_UNWIND_DEPTH]);

/* The key of a stack's definition, or 0 if there is no memory for it. `rbp` is the caller's. */
uint32_t nxp_unwind_key_from(const uintptr_t *return_slot, uintptr_t rbp);

NXP_INLINE uint32_t nxp_unwind_key(const nxp_call *call)
{
    return nxp_unwind_key_from(nxp_call_return_slot(call), call->rbp);
}

/* Fills the trail, and returns the number of its frames. */
size_t nxp_unwind_trail(const uintptr_t *return_slot, uintptr_t rbp, nxp_trail *trail);

#endif
