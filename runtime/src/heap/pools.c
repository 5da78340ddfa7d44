/* The functions of nxprof.h that describe a program's own allocator. */
#include "base/state.h"
#include "heap/allocators.h"
#include "hook/emit.h"
#include "nxp_heap.h"
#include "nxprof.h"
#include "unwind/unwind.h"

/* As in hooks.S: a module that only calls these must join too. */
__asm__(".section .drectve, \"yn\"\n.ascii \" -include:nxp_lifecycle\"\n.text\n");

static bool is_wanted(const void *pointer)
{
    return pointer && nxp_base_state && nxp_base_state->settings.heap && nxp_emit_is_wanted();
}

int nxp_allocated(const void *pointer, unsigned long long size)
{
    if (!is_wanted(pointer))
        return 0;
    nxp_heap_emit_taken(NXP_HEAP_POOL_ALLOCATED, nxp_unwind_key_here(), (uintptr_t)pointer, size);
    return 1;
}

int nxp_freed(const void *pointer)
{
    if (!is_wanted(pointer))
        return 0;
    nxp_emit(NXP_HEAP_POOL_FREEING, 0, (const uint64_t[]){(uintptr_t)pointer});
    return 1;
}
