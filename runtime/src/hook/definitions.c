#include "hook/definitions.h"

#include "base/memory.h"
#include "base/state.h"
#include "hook/state.h"
#include "modules/state.h"
#include "nxp_payload.h"
#include "nxp_waits.h"

enum { BUCKETS = 1 << 15, BUCKETS_SIZE = BUCKETS * sizeof(void *), COMMIT_SIZE = 64 * NXP_KIB };

static size_t region_size(void)
{
    return BUCKETS_SIZE + nxp_base_state->settings.ring_budget;
}

static bool make_region(nxp_definitions *table)
{
    nxp_definition *_Atomic *none = NULL;
    void *region = nxp_region_reserve(region_size());

    if (!region || !nxp_region_take(region, BUCKETS_SIZE))
        nxp_pages_free(region, 0);
    else if (!atomic_compare_exchange_strong(&table->buckets, &none, region))
        nxp_pages_free(region, BUCKETS_SIZE);
    return table->buckets != NULL;
}

static nxp_definition *allocate(nxp_definitions *table, size_t size)
{
    size = (sizeof(nxp_definition) + size + 7) & ~(size_t)7;
    if (!table->buckets && !make_region(table))
        return NULL;
    uint8_t *start = (uint8_t *)table->buckets + BUCKETS_SIZE;
    size_t end = table->used += size;
    if (BUCKETS_SIZE + end > region_size())
        return NULL;
    for (size_t committed; (committed = table->committed) < end;) {
        if (!nxp_region_take(start + committed, COMMIT_SIZE))
            return NULL;
        if (!atomic_compare_exchange_strong(&table->committed, &committed, committed + COMMIT_SIZE))
            nxp_region_give_back(COMMIT_SIZE);
    }
    return (nxp_definition *)(start + end - size);
}

/* Gives it the next key. Fails if there are none left. */
static bool append(nxp_definitions *table, nxp_definition *added)
{
    nxp_definition *last = table->last;

    for (;;) {
        nxp_definition *next = NULL;

        added->key = last ? last->key + 1 : 1;
        if (added->key > NXP_PAYLOAD_MAX_KEY)
            return false;
        if (atomic_compare_exchange_strong(last ? &last->next : &table->first, &next, added))
            break;
        last = next;
    }
    table->last = added;
    return true;
}

static uint32_t add(uint32_t kind, const void *bytes, size_t size, uint64_t hash)
{
    nxp_definitions *table = &nxp_hook_state->definitions;
    nxp_definition *added = size <= NXP_DEFINITION_MAX_SIZE ? allocate(table, size) : NULL;

    if (!added)
        return 0;
    added->hash = hash;
    added->kind = (uint16_t)kind;
    added->size = (uint16_t)size;
    nxp_copy(added->bytes, bytes, size);
    if (!append(table, added))
        return 0;
    nxp_definition *_Atomic *bucket = &table->buckets[hash % BUCKETS];
    added->same_bucket = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &added->same_bucket, added)) {
    }
    return added->key;
}

static bool has_bytes(const nxp_definition *known, const uint8_t *bytes, size_t size)
{
    uint8_t difference = 0;

    for (size_t i = 0; known->size == size && i < size; i++)
        difference |= known->bytes[i] ^ bytes[i];
    return known->size == size && !difference;
}

uint32_t nxp_define(uint32_t kind, const void *bytes, size_t size)
{
    nxp_definition *_Atomic *buckets = nxp_hook_state->definitions.buckets;
    /* A new module can have an old one's addresses, so no stack from before it is used again. */
    uint64_t loads = kind == NXP_DEFINITION_STACK ? nxp_modules_state->loads : 0;
    uint64_t hash = nxp_hash(loads << 32 | kind, bytes, size);

    for (const nxp_definition *known = buckets ? buckets[hash % BUCKETS] : NULL; known;
         known = known->same_bucket) {
        if (known->hash == hash && known->kind == kind && has_bytes(known, bytes, size))
            return known->key;
    }
    nxp_visit visit = nxp_visit_begin();
    uint32_t key = add(kind, bytes, size, hash);
    nxp_visit_end(&visit);
    return key;
}

void nxp_definitions_free(void)
{
    nxp_definitions *table = &nxp_hook_state->definitions;

    nxp_pages_free((void *)table->buckets, BUCKETS_SIZE + table->committed);
    nxp_zero(table, sizeof *table);
}
