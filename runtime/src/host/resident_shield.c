/* What the loader calls in place of the images' own functions: see shield.h. */
#include "host/resident_code.h"

NXP_INLINE bool is_for_own_thread(const nxp_resident *r, DWORD reason)
{
    DWORD id = r->kernel.GetCurrentThreadId();

    return (reason == DLL_THREAD_ATTACH || reason == DLL_THREAD_DETACH) &&
           (id == r->writer.id || id == r->writer.former_id || id == r->window.id ||
            id == r->window.former_id);
}

NXP_INLINE const nxp_shielded *find_shielded(const nxp_resident *r, const void *image)
{
    const nxp_shielded *shielded = r->shielded;

    while (shielded->image != image)
        shielded++;
    return shielded;
}

RESIDENT BOOL WINAPI nxp_resident_entry(void *image, DWORD reason, void *reserved)
{
    const nxp_resident *r = find_resident();
    nxp_entry_point entry = find_shielded(r, image)->entry;

    return !entry || is_for_own_thread(r, reason) ? TRUE : entry(image, reason, reserved);
}

RESIDENT static void pass_on(void *image, DWORD reason, void *reserved, size_t place)
{
    const nxp_resident *r = find_resident();

    if (!is_for_own_thread(r, reason))
        find_shielded(r, image)->callbacks[place](image, reason, reserved);
}

#define DEFINE_CALLBACK(place)                                                                     \
    RESIDENT void NTAPI nxp_resident_callback_##place(void *image, DWORD reason, void *reserved)   \
    {                                                                                              \
        pass_on(image, reason, reserved, place);                                                   \
    }
NXP_CALLBACK_PLACES(DEFINE_CALLBACK)
