#include "modules/sites.h"

#include "base/memory.h"
#include "modules/module.h"
#include "modules/state.h"

/* A table of up to this many slots is kept nearly empty, so that lookups seldom take a second step.
 */
enum { SPARSE_SLOTS = 1 << 17 };

/* In a large table each insertion misses the cache, so a batch of them is fetched together. */
typedef struct batch {
    nxp_site sites[32];
    size_t count;
} batch;

static void insert(nxp_sites *sites, batch *waiting)
{
    for (size_t i = 0; i < waiting->count; i++)
        *nxp_sites_find(sites->slots, sites->mask, waiting->sites[i].key) = waiting->sites[i];
    waiting->count = 0;
}

static void add(nxp_sites *sites, batch *waiting, nxp_site site)
{
    __builtin_prefetch(&sites->slots[nxp_sites_home(sites->mask, site.key)], 1);
    waiting->sites[waiting->count++] = site;
    if (waiting->count == NXP_LENGTH(waiting->sites))
        insert(sites, waiting);
}

static void add_module(nxp_sites *sites, const nxp_module *module)
{
    const nxp_image_site *site = NULL;
    nxp_procedure *owner = NULL;
    batch waiting;

    waiting.count = 0;
    for (size_t offset = 0; (site = nxp_module_next_site(module, &offset));) {
        uint32_t end_rva = site->site_rva + NXP_SITE_SIZE;

        if (!(owner = nxp_module_owner(module, site, owner)))
            continue;
        add(sites, &waiting, (nxp_site){module->first_key + end_rva, site->entry.type, owner});
    }
    /* Unwind events use the key of a procedure's second byte, where no site returns. */
    for (size_t i = 0; i < module->procedure_count; i++) {
        owner = &module->procedures[i];
        if (owner->is_zone)
            continue;
        add(sites, &waiting,
            (nxp_site){module->first_key + owner->code_rva + 1, NXP_ENTRY_PROCEDURE, owner});
    }
    insert(sites, &waiting);
}

void nxp_sites_free(void)
{
    nxp_sites *sites = &nxp_modules_state->sites;
    nxp_site *slots = sites->slots;

    sites->stale = true;
    sites->slots = NULL;
    nxp_order_stores();
    nxp_pages_free(slots, (sites->mask + (size_t)1) * sizeof *slots);
}

bool nxp_sites_update(void)
{
    nxp_sites *sites = &nxp_modules_state->sites;
    size_t count = 0;
    size_t capacity = 256;

    if (!sites->stale)
        return true;
    nxp_sites_free();
    NXP_FOR_EACH_MODULE(module)
    {
        if (!nxp_module_prepare(module))
            return false;
        count += module->site_count + module->procedure_count;
    }
    while (capacity < count + count / 2 || (capacity < count * 8 && capacity < SPARSE_SLOTS))
        capacity *= 2;
    sites->mask = (uint32_t)(capacity - 1);
    sites->slots = nxp_pages_allocate(capacity * sizeof *sites->slots);
    if (!sites->slots)
        return false;
    nxp_pages_touch(sites->slots, capacity * sizeof *sites->slots);
    NXP_FOR_EACH_MODULE(module)
    add_module(sites, module);
    nxp_order_stores();
    sites->stale = false;
    return true;
}
