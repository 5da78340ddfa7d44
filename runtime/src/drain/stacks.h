/* The writer's copy of each call stack, found by the stack's base address. A thread's own stack and
 * a fiber's are alike here. For the holder of the lock. */
#ifndef NXP_STACKS_H
#define NXP_STACKS_H

#include "trace/output.h"

enum { NXP_STACK_BUCKETS = 4096 };

typedef struct nxp_call {
    uint32_t frame; /* as in nxp_raw */
    uint32_t procedure;
    uint64_t time;
} nxp_call;

typedef struct nxp_stack {
    struct nxp_stack *next;
    uint64_t base;
    uint64_t id;
    uint64_t owner; /* the track of the thread that was born on it, or 0 */
    uint64_t depth;
    uint64_t capacity;
    nxp_call *frames;
} nxp_stack;

typedef struct nxp_stacks {
    nxp_stack *buckets[NXP_STACK_BUCKETS];
    size_t count;
    size_t count_after_sweep;
    uint32_t last_id;
    nxp_call pushed[NXP_BATCH_LENGTH + 1]; /* by the batch in progress, above a sentinel */
} nxp_stacks;

/* Adds the stack if it is new. Returns NULL if there is no memory. */
nxp_stack *nxp_stacks_get(uint64_t base);

/* The stack that the thread was born with, or NULL if the trace does not know it as its own. */
nxp_stack *nxp_stacks_own(const nxp_thread *thread);

/* The stack after `stack`, the first if that is NULL, and NULL at the end. */
nxp_stack *nxp_stacks_next(const nxp_stack *stack);

bool nxp_stack_reserve(nxp_stack *stack, uint64_t depth);
uint32_t nxp_stacks_new_id(void);

/* Frees the empty stacks that no thread owns, once they have become many. */
void nxp_stacks_sweep(void);
void nxp_stacks_free(void);

#endif
