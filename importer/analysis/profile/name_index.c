/* Sorted names serve as a trie: those that start alike are a range, and each character of the glob
 * narrows it. A `?` splits it into a range for each character that comes next. */
#include "analysis/profile/name_index.h"

#include "support/glob.h"

#include <string.h>

/* The names from `first` up to `end` share `offset` bytes, which fit the glob up to `rest`. */
typedef struct {
    size_t first, end, offset;
    const char *rest;
} name_range;

DEFINE_POINTER_ORDER(compare_names, char, strcmp(a, b));

void name_index_sort(name_index *index)
{
    ARRAY_SORT(index, compare_names);
}

/* The first name of the range whose next bytes compare with `bytes` as `least_order` or more. */
static size_t find_edge(const name_index *index, name_range range, const char *bytes, size_t size,
                        int least_order)
{
    const name_index names = {.items = index->items + range.first,
                              .count = range.end - range.first};

    return range.first +
           ARRAY_COUNT_LEADING(name, &names,
                               strncmp(*name + range.offset, bytes, size) < least_order);
}

static name_range narrow(const name_index *index, name_range range, const char *bytes, size_t size)
{
    return (name_range){find_edge(index, range, bytes, size, 0),
                        find_edge(index, range, bytes, size, 1), range.offset + size, range.rest};
}

bool name_index_matches(const name_index *index, const char *glob)
{
    ARRAY_OF(name_range) pending = {0};
    bool found = false;

    if (index->count)
        *ARRAY_PUSH(&pending) = (name_range){0, index->count, 0, glob};
    while (pending.count && !found) {
        name_range range = pending.items[--pending.count];
        size_t plain = strcspn(range.rest, "?");

        range = narrow(index, range, range.rest, plain);
        range.rest += plain;
        if (!*range.rest) {
            found = range.first < range.end && glob_match(glob, index->items[range.first]);
            continue;
        }
        range.rest++;
        while (range.first < range.end) {
            const char *next = index->items[range.first] + range.offset;
            size_t size = 1;

            while (*next && (next[size] & 0xc0) == 0x80)
                size++;

            name_range part = narrow(index, range, next, size);
            if (*next)
                *ARRAY_PUSH(&pending) = part;
            range.first = part.end;
        }
    }
    ARRAY_FREE(&pending);
    return found;
}
