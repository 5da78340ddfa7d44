/* The functions of nxprof.h that describe a program's own allocator. */
#include "heap/allocators.h"
#include "hook/emit.h"
#include "nxp_heap.h"
#include "nxprof.h"
#include "unwind/known.h"
#include "unwind/state.h"

/* As in hooks.S: a module that only calls these must join too. */
__asm__(".section .drectve, \"yn\"\n.ascii \" -include:nxp_lifecycle\"\n.text\n");

static bool is_wanted(const void *pointer)
{
    return pointer && nxp_emit_is_wanted() && nxp_unwind_state->known;
}

static __attribute__((used)) int record_block(const void *pointer, uint64_t size,
                                              const uintptr_t *return_slot, uintptr_t rbp)
{
    if (!is_wanted(pointer))
        return 0;
    nxp_heap_emit_taken(NXP_HEAP_POOL_ALLOCATED, nxp_known_key(return_slot, rbp),
                        (uintptr_t)pointer, size);
    return 1;
}

static __attribute__((used)) int record_free(const void *pointer, uint64_t unused,
                                             const uintptr_t *return_slot, uintptr_t rbp)
{
    (void)unused;
    if (!is_wanted(pointer))
        return 0;
    nxp_emit(NXP_HEAP_POOL_FREEING, nxp_known_key(return_slot, rbp),
             (const uint64_t[]){(uintptr_t)pointer});
    return 1;
}

/* C cannot name its own return slot, nor the rbp that its caller had. */
#define JUMP_WITH_STACK(function)                                                                  \
    __asm__("movq %%rsp, %%r8\n"                                                                   \
            "movq %%rbp, %%r9\n"                                                                   \
            "jmp %P0"                                                                              \
            :                                                                                      \
            : "i"(function))

__attribute__((naked)) int nxp_allocated(const void *pointer __attribute__((unused)),
                                         unsigned long long size __attribute__((unused)))
{
    JUMP_WITH_STACK(record_block);
}

__attribute__((naked)) int nxp_freed(const void *pointer __attribute__((unused)))
{
    JUMP_WITH_STACK(record_free);
}
