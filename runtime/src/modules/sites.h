/* Finds the site behind a raw event's key. For the holder of the lock. */
#ifndef NXP_SITES_H
#define NXP_SITES_H

#include "modules/module.h"

typedef struct nxp_site {
    uint32_t key;  /* 0 in an empty slot */
    uint32_t type; /* nxp_entry_type; NXP_ENTRY_PROCEDURE for the key of an unwind event */
    nxp_procedure *procedure;
} nxp_site;

typedef struct nxp_sites {
    nxp_site *slots;
    uint32_t mask;
    bool stale; /* the modules have changed */
} nxp_sites;

/* Prepares every module, and rebuilds the table if it is stale. */
bool nxp_sites_update(void);
void nxp_sites_free(void);

NXP_INLINE uint32_t nxp_sites_home(uint32_t mask, uint32_t key)
{
    return (uint32_t)(key * 0x9E3779B97F4A7C15U >> 32) & mask;
}

/* The slot that has the key, or the empty one where it belongs. */
NXP_INLINE nxp_site *nxp_sites_find(nxp_site *slots, uint32_t mask, uint32_t key)
{
    uint32_t index = nxp_sites_home(mask, key);

    while (!NXP_LIKELY(slots[index].key == key) && slots[index].key)
        index = (index + 1) & mask;
    return &slots[index];
}

#endif
