/* Open addressing with linear probing, at most half full. */
#include "support/map.h"

#include "support/memory.h"

enum { FIRST_SLOTS = 16 };

static size_t slot_count(const pointer_map *map)
{
    return map->slots ? map->mask + 1 : 0;
}

static void grow(pointer_map *map)
{
    pointer_map old = *map;

    map->mask = old.slots ? old.mask * 2 + 1 : FIRST_SLOTS - 1;
    map->slots = memory_alloc(map->mask + 1, sizeof *map->slots);
    for (size_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i].value)
            *map_probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

/* Moves later entries back into the hole, so that no probe stops short of them. */
static void remove_slot(pointer_map *map, size_t hole)
{
    for (size_t at = (hole + 1) & map->mask; map->slots[at].value; at = (at + 1) & map->mask) {
        size_t from_home = (at - map_home(map, map->slots[at].key)) & map->mask;

        if (from_home >= ((at - hole) & map->mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (map_slot){0};
    map->count--;
}

void map_set(pointer_map *map, uint64_t key, void *value)
{
    if (!map->slots || map->count * 2 >= slot_count(map))
        grow(map);

    map_slot *slot = map_probe(map, key);

    if (value) {
        map->count += !slot->value;
        *slot = (map_slot){key, value};
    } else if (slot->value) {
        remove_slot(map, (size_t)(slot - map->slots));
    }
}

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(((const map_slot *)a)->key, ((const map_slot *)b)->key);
}

void slots_sort(slot_array *slots)
{
    ARRAY_SORT(slots, compare_keys);
}

slot_array map_sorted(const pointer_map *map)
{
    slot_array entries = {0};

    for (size_t i = 0; i < slot_count(map); i++)
        if (map->slots[i].value)
            *ARRAY_PUSH(&entries) = map->slots[i];
    slots_sort(&entries);
    return entries;
}

void map_free(pointer_map *map, void (*release)(void *value))
{
    for (size_t i = 0; release && i < slot_count(map); i++)
        if (map->slots[i].value)
            release(map->slots[i].value);
    free(map->slots);
    *map = (pointer_map){0};
}
