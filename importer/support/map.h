/* A hash table from 64-bit keys to pointers, which it does not own. It starts as {0}. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/list.h"

#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value; /* NULL in an empty slot */
} map_slot;

typedef struct {
    map_slot *slots;
    size_t count, mask;
} pointer_map;

typedef ARRAY_OF(map_slot) slot_array;

static inline size_t map_home(const pointer_map *map, uint64_t key)
{
    key *= 0x9E3779B97F4A7C15U;
    return (size_t)(((key ^ key >> 32) * 0x9E3779B97F4A7C15U) >> 32) & map->mask;
}

/* The key's slot, or the empty one where it would go. The map must have slots. */
static inline map_slot *map_probe(const pointer_map *map, uint64_t key)
{
    size_t at = map_home(map, key);

    while (map->slots[at].key != key && map->slots[at].value)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static inline void *map_get(const pointer_map *map, uint64_t key)
{
    return map->slots ? map_probe(map, key)->value : NULL;
}

/* A NULL value removes the key. */
void map_set(pointer_map *map, uint64_t key, void *value);

/* A map can hold numbers instead, with 0 for none. */
static inline uint64_t map_get_number(const pointer_map *map, uint64_t key)
{
    return (uintptr_t)map_get(map, key);
}

static inline void map_set_number(pointer_map *map, uint64_t key, uint64_t number)
{
    map_set(map, key, (void *)(uintptr_t)number); /* NOLINT(performance-no-int-to-ptr) */
}

/* The same, for the ids of rows. */
static inline int64_t map_get_id(const pointer_map *map, uint64_t key)
{
    return (int64_t)map_get_number(map, key);
}

static inline int64_t map_set_id(pointer_map *map, uint64_t key, int64_t id)
{
    map_set_number(map, key, (uint64_t)id);
    return id;
}

/* The entries in order of key, so that no result depends on the table's history. Free the array. */
slot_array map_sorted(const pointer_map *map);
void slots_sort(slot_array *slots);
/* Calls `release`, if given, on every value, and leaves the map empty. */
void map_free(pointer_map *map, void (*release)(void *value));

#endif
