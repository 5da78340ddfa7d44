#include "modules/patch.h"

#include "modules/module.h"

/* A run of pages with one protection, made writable. */
typedef struct open_pages {
    uint8_t *start;
    size_t size;
    DWORD protection;
} open_pages;

/* Without the flag, every address in the pages would become a valid target for Control Flow Guard.
 * Windows 8 refuses it. */
static bool protect(void *start, size_t size, DWORD protection, DWORD *former)
{
    return VirtualProtect(start, size, protection | PAGE_TARGETS_NO_UPDATE, former) ||
           VirtualProtect(start, size, protection, former);
}

static void close_pages(open_pages *pages)
{
    DWORD ignored = 0;

    if (pages->size == 0)
        return;
    protect(pages->start, pages->size, pages->protection, &ignored);
    FlushInstructionCache(GetCurrentProcess(), pages->start, pages->size);
    pages->size = 0;
}

static bool open_pages_at(open_pages *pages, uint8_t *address)
{
    MEMORY_BASIC_INFORMATION region;

    if ((size_t)(address - pages->start) < pages->size)
        return true;
    close_pages(pages);
    /* The pages stay executable throughout, because other threads are in them. */
    if (!VirtualQuery(address, &region, sizeof region) ||
        !protect(region.BaseAddress, region.RegionSize, PAGE_EXECUTE_READWRITE, &pages->protection))
        return false;
    pages->start = region.BaseAddress;
    pages->size = region.RegionSize;
    return true;
}

static bool set_byte(open_pages *pages, uint8_t *address, uint8_t value)
{
    if (*address == value)
        return true;
    if (!open_pages_at(pages, address))
        return false;
    *(volatile uint8_t *)address = value;
    return true;
}

static bool patch_site(const nxp_module *module, const nxp_image_site *site, bool on,
                       open_pages *pages)
{
    uint8_t *code = module->base + site->site_rva;
    nxp_entry_type type = site->entry.type;
    const uint8_t *hook = type == NXP_ENTRY_FLUSH ? module->hooks.flush : module->hooks.timing;
    uint32_t to_hook = (uint32_t)(hook - (code + NXP_SITE_SIZE));
    uint32_t found = 0;

    /* A debugger's breakpoint or another tool's detour is left alone. */
    __builtin_memcpy(&found, code + 1, sizeof found);
    if ((*code != NXP_SITE_ON && *code != NXP_SITE_OFF) || (found ^ to_hook) >> 8)
        return true;

    const nxp_procedure *owner =
        module->counting_changed ? nxp_module_owner(module, site, NULL) : NULL;
    nxp_timing timing = owner ? owner->timing : NXP_TIMED;
    if (type == NXP_ENTRY_ENTER && timing != NXP_TIMED)
        hook = module->hooks.counting;
    if (type == NXP_ENTRY_EXIT && timing >= NXP_COUNTED_CHEAP_EXITS)
        hook = module->hooks.cheap_exit;
    if (type == NXP_ENTRY_EXIT && timing == NXP_COUNTED)
        on = false;
    return set_byte(pages, code + 1, (uint8_t)(hook - (code + NXP_SITE_SIZE))) &&
           set_byte(pages, code, on ? NXP_SITE_ON : NXP_SITE_OFF);
}

bool nxp_patch_module(nxp_module *module, bool on)
{
    open_pages pages = {0};
    const nxp_image_site *site = NULL;
    bool ok = true;

    for (size_t offset = 0; ok && (site = nxp_module_next_site(module, &offset));)
        ok = patch_site(module, site, on, &pages);
    close_pages(&pages);
    module->counting_changed = false;
    module->cannot_patch |= !ok;
    return ok;
}
