/* Things that many events refer to, such as stacks. Each is stored once, under a small key.
 *
 * The table only grows, and lasts as long as the process's state. Any thread may add to it, without
 * a lock, and may be killed at any instruction meanwhile. */
#ifndef NXP_DEFINITIONS_H
#define NXP_DEFINITIONS_H

#include "base/base.h"

enum { NXP_DEFINITION_MAX_SIZE = 16 * NXP_KIB };

typedef struct nxp_definition {
    struct nxp_definition *_Atomic next; /* the one with the next key */
    struct nxp_definition *same_bucket;
    uint64_t hash;
    uint32_t key;
    uint16_t kind;
    uint16_t size;
    uint8_t bytes[];
} nxp_definition;

typedef struct nxp_definitions {
    nxp_definition *_Atomic first;
    nxp_definition *_Atomic last;             /* can lag behind the list */
    nxp_definition *_Atomic *_Atomic buckets; /* at the start of the region that holds all */
    _Atomic size_t used;
    _Atomic size_t committed;
} nxp_definitions;

/* Returns the key of these bytes, or 0 if the table has reached NEXUS_PROFILE_MEMORY. Keys count
 * from 1, and threads that race can get two for the same bytes. A trace has every definition up to
 * an event's key, in order, before that event. Keeps the last error. */
uint32_t nxp_define(uint32_t kind, const void *bytes, size_t size);

void nxp_definitions_free(void);

#endif
