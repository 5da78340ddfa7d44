/* Maps 64-bit keys to indexes, through the importer's one hash table. Starts as {0}. */
#ifndef INPUT_ID_MAP_H
#define INPUT_ID_MAP_H

#include "ingest/replay/map.h"

typedef struct {
    pointer_map places; /* one more than the place in `values` */
    ARRAY_OF(size_t) values;
} id_map;

/* The key's value, which starts as 0. The pointer lasts until the next call. */
static inline size_t *id_map_at(id_map *map, uint64_t key)
{
    size_t place = map_get_number(&map->places, key);

    if (place)
        return &map->values.items[place - 1];
    map_set_number(&map->places, key, map->values.count + 1);
    return ARRAY_PUSH(&map->values);
}

static inline void id_map_free(id_map *map)
{
    map_free(&map->places, NULL);
    ARRAY_FREE(&map->values);
}

static inline uint64_t id_pair(uint64_t high, uint64_t low)
{
    return high << 32 | (uint32_t)low;
}

#endif
