/* The writer's loop, the callbacks for exceptions and unloading, and the bounds of all resident
 * code. */
#include "host/resident_code.h"

nxp_resident *nxp_resident_in_place;

__asm__(".section .nxcode$a, \"xr\"\n"
        ".p2align 4\n"
        ".globl nxp_resident_begin\n"
        "nxp_resident_begin:\n"
        ".quad nxp_resident_in_place\n"
        ".section .nxcode$z, \"xr\"\n"
        ".globl nxp_resident_end\n"
        "nxp_resident_end:\n"
        "int3\n"
#ifdef NXP_MINGW_ABI
        ".section .drectve, \"yn\"\n"
        ".ascii \" -exclude-symbols:nxp_resident_begin,nxp_resident_end\"\n"
#endif
        ".text\n");

RESIDENT DWORD WINAPI nxp_resident_writer(void *resident)
{
    nxp_resident *r = resident;

    for (DWORD woken_by = WAIT_TIMEOUT; !may_end(&r->writer);) {
        r->kernel.AcquireSRWLockShared(&r->guard);
        /* Without a host the wait is short, because an ended witness would end it at once. */
        bool hosted = r->serve != NULL;
        DWORD sleep_ms = hosted ? r->serve(woken_by == WAIT_OBJECT_0 + 1) : 10;
        r->kernel.ReleaseSRWLockShared(&r->guard);
        woken_by = r->kernel.WaitForMultipleObjects(hosted && r->waits[1] ? 2 : 1, r->waits, FALSE,
                                                    sleep_ms);
    }
    return r->exit_code;
}

/* It must not wait for the guard, which the faulting thread itself may hold. */
NXP_INLINE void tell_host(nxp_resident *r, const EXCEPTION_POINTERS *pointers, bool unhandled)
{
    if (r->kernel.TryAcquireSRWLockShared(&r->guard)) {
        if (r->notice)
            r->notice(pointers, unhandled);
        r->kernel.ReleaseSRWLockShared(&r->guard);
    }
}

RESIDENT LONG CALLBACK nxp_resident_handler(EXCEPTION_POINTERS *pointers)
{
    tell_host(find_resident(), pointers, false);
    return EXCEPTION_CONTINUE_SEARCH;
}

RESIDENT LONG WINAPI nxp_resident_filter(EXCEPTION_POINTERS *pointers)
{
    nxp_resident *r = find_resident();

    tell_host(r, pointers, true);
    return r->next_filter ? r->next_filter(pointers) : EXCEPTION_CONTINUE_SEARCH;
}

/* The loader calls this before an image runs, and before it unmaps one. */
RESIDENT void CALLBACK nxp_resident_library(ULONG reason, const nxp_library_notice *notice,
                                            void *resident)
{
    enum { UNLOADED = 2 };
    const nxp_resident *r = resident;

    if (r->library)
        r->library(reason != UNLOADED, notice->base);
    for (nxp_module *module = reason == UNLOADED ? *r->first_module : NULL; module;
         module = module->next) {
        const nxp_member *member = (const nxp_member *)module;

        if (member->leaves_with == notice->base) {
            member->leave();
            return;
        }
    }
}
