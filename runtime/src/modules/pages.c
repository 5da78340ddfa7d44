#include "modules/pages.h"

/* Without the flag, every address in the pages would become a valid target for Control Flow Guard.
 * Windows 8 refuses it. */
static bool protect(void *start, size_t size, DWORD protection, DWORD *former)
{
    return VirtualProtect(start, size, protection | PAGE_TARGETS_NO_UPDATE, former) ||
           VirtualProtect(start, size, protection, former);
}

void nxp_code_close(nxp_code_pages *pages)
{
    DWORD ignored = 0;

    if (pages->size == 0)
        return;
    protect(pages->start, pages->size, pages->protection, &ignored);
    FlushInstructionCache(GetCurrentProcess(), pages->start, pages->size);
    pages->size = 0;
}

bool nxp_code_open(nxp_code_pages *pages, uint8_t *address, size_t size)
{
    MEMORY_BASIC_INFORMATION region;

    if ((size_t)(address - pages->start) >= pages->size) {
        nxp_code_close(pages);
        /* The pages stay executable throughout, because other threads are in them. */
        pages->refused = pages->refused || !VirtualQuery(address, &region, sizeof region) ||
                         !protect(region.BaseAddress, region.RegionSize, PAGE_EXECUTE_READWRITE,
                                  &pages->protection);
        if (pages->refused)
            return false;
        pages->start = region.BaseAddress;
        pages->size = region.RegionSize;
    }
    return address + size <= pages->start + pages->size;
}

bool nxp_code_set(nxp_code_pages *pages, uint8_t *address, uint8_t value)
{
    if (*address == value)
        return true;
    if (!nxp_code_open(pages, address, 1))
        return false;
    *(volatile uint8_t *)address = value;
    return true;
}

bool nxp_pointer_swap(const void **place, const void *from, const void *to)
{
    enum { EXECUTABLE = PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY };
    MEMORY_BASIC_INFORMATION region;
    DWORD protection = 0;

    if (!VirtualQuery((void *)place, &region, sizeof region))
        return false;
    bool is_writable = region.Protect & (PAGE_READWRITE | PAGE_WRITECOPY);
    if (!is_writable &&
        !VirtualProtect((void *)place, sizeof *place,
                        region.Protect & EXECUTABLE ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE,
                        &protection))
        return false;
    __sync_bool_compare_and_swap(place, from, to);
    if (!is_writable)
        VirtualProtect((void *)place, sizeof *place, protection, &protection);
    return true;
}
