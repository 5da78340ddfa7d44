/* Walks the copy of a stack with the system's unwinder, after its thread has been resumed. */
#ifndef SAMPLER_UNWIND_H
#define SAMPLER_UNWIND_H

#include "stacks/modules.h"

/* Of a deeper stack, only the innermost bytes are copied. */
enum { STACK_COPY_MAX = 1 << 20 };

typedef struct {
    CONTEXT context;
    /* The thread's `size` bytes from context.Rsp upwards. The copy's addresses lie outside those of
     * the original, so a pointer shows which of the two it means. */
    const uint8_t *bytes;
    size_t size;
} stack_copy;

typedef struct {
    module *module; /* NULL for code in no image */
    uint32_t rva;
    uint32_t function_rva; /* 0 where .pdata has no entry */
    bool is_return;
    bool is_thunk; /* the runtime's: only an innermost frame, since the others are left out */
    uint64_t stack_pointer; /* in the thread */
    uint64_t called; /* the target of the call, if a register that the callee keeps held it */
} unwound_frame;

typedef struct {
    unwound_frame frames[NXP_SAMPLE_MAX_DEPTH]; /* the innermost first */
    size_t count;                               /* at least 1 */
    bool is_partial;
} unwound_stack;

void unwind_stack(module_list *modules, const stack_copy *copy, uint64_t now, unwound_stack *stack);

#endif
