/* Maps 64-bit keys to indexes, through the importer's one hash table. Starts as {0}. */
#ifndef INPUT_ID_MAP_H
#define INPUT_ID_MAP_H

#include "support/map.h"
#include "support/memory.h"

typedef struct {
    pointer_map places; /* one more than the place in `values` */
    ARRAY_OF(size_t) values;
} id_map;

/* The item of an array that a key stands for. For a new key it adds one, from the initialisers that
 * follow. `places` is a pointer_map that holds one more than each key's index. */
#define ARRAY_ITEM_FOR(array, places, key, ...)                                                    \
    ({                                                                                             \
        uint64_t key_ = (key), place_ = map_get_number(places, key_);                              \
        if (!place_) {                                                                             \
            *ARRAY_PUSH(array) = (__typeof__(*(array)->items)){__VA_ARGS__};                       \
            map_set_number(places, key_, place_ = (array)->count);                                 \
        }                                                                                          \
        &(array)->items[place_ - 1];                                                               \
    })

/* The key's value, which starts as 0. The pointer lasts until the next call. */
static inline size_t *id_map_at(id_map *map, uint64_t key)
{
    return ARRAY_ITEM_FOR(&map->values, &map->places, key, 0);
}

/* The key's value, for a map that owns them. That of a new key is `size` bytes of zeros. */
static inline void *map_get_or_add(pointer_map *map, uint64_t key, size_t size)
{
    void *value = map_get(map, key);

    if (!value)
        map_set(map, key, value = memory_alloc(1, size));
    return value;
}

/* For map_free, where each value is an ARRAY_OF any type. */
static inline void map_release_array(void *array)
{
    free(*(void **)array);
    free(array);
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
