/* Growable arrays of any type, and lists of owned strings. Both start as {0}.
 *
 *     typedef ARRAY_OF(frame) frame_array;
 *     frame *top = ARRAY_PUSH(&frames);    a zeroed item, valid until the next push
 *     ARRAY_FREE(&frames);
 *
 * The macros evaluate their array more than once. */
#ifndef SUPPORT_LIST_H
#define SUPPORT_LIST_H

#include "support/error.h"

#include <stddef.h>
#include <stdlib.h>

#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers. */
#define ARRAY_ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))
/* NOLINTEND(bugprone-sizeof-expression) */

/* Sets the count. New items are zeroed. */
#define ARRAY_RESIZE(array, new_count)                                                             \
    ((array)->items = array_resize((array)->items, &(array)->count, &(array)->capacity,            \
                                   (new_count), ARRAY_ITEM_SIZE(array)))
#define ARRAY_PUSH(array)                                                                          \
    (ARRAY_RESIZE(array, (array)->count + 1), &(array)->items[(array)->count - 1])
#define ARRAY_SORT(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, ARRAY_ITEM_SIZE(array), compare)       \
                    : (void)0)
/* In a sorted array, the item for which compare(key, item) is 0, or NULL. */
#define ARRAY_FIND(array, key, compare)                                                            \
    ((array)->count                                                                                \
         ? bsearch(key, (array)->items, (array)->count, ARRAY_ITEM_SIZE(array), compare)           \
         : NULL)
#define ARRAY_FREE(array)                                                                          \
    (free((void *)(array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* A loop in which `item` points to each `type` of the array, which must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these declare variables. */
#define FOR_EACH(type, item, array)                                                                \
    for (type *item = (array)->items; (array)->count && item < (array)->items + (array)->count;    \
         item++)

/* The same for an array of pointers to `type`, none of them NULL, where `item` is each. */
#define FOR_EACH_POINTER(type, item, array)                                                        \
    for (type *item = NULL, *const *item##_at = (type *const *)(array)->items;                     \
         (array)->count && item##_at < (type *const *)(array)->items + (array)->count &&           \
         (item = *item##_at);                                                                      \
         item##_at++)

/* Drops the items that do not meet a condition on `item`, and keeps the order of the rest. */
#define ARRAY_KEEP(type, item, array, condition)                                                   \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        FOR_EACH (type, item, array)                                                               \
            if (condition)                                                                         \
                (array)->items[kept_++] = *item;                                                   \
        (array)->count = kept_;                                                                    \
    } while (0)

/* How many items meet a condition on `item`, where all of those come first. It bisects. */
#define ARRAY_COUNT_LEADING(item, array, condition)                                                \
    ({                                                                                             \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (array)->count; low_ < high_;) {                                       \
            size_t middle_ = low_ + (high_ - low_) / 2;                                            \
            const __typeof__(*(array)->items) *item = &(array)->items[middle_];                    \
            if (condition)                                                                         \
                low_ = middle_ + 1;                                                                \
            else                                                                                   \
                high_ = middle_;                                                                   \
        }                                                                                          \
        low_;                                                                                      \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

/* -1, 0 or 1, for a comparison function. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Defines a comparison function from up to four comparisons of the items at `a` and `b`. Each
 * breaks the ties of those before it.
 *
 *     DEFINE_ORDER(longest_first, call, COMPARE(b->ns, a->ns), strcmp(a->name, b->name)); */
#define DEFINE_ORDER(name, type, ...) DEFINE_ORDER_AT(name, type, left, right, __VA_ARGS__)
/* The same for an array of pointers to `type`. */
#define DEFINE_POINTER_ORDER(name, type, ...)                                                      \
    DEFINE_ORDER_AT(name, type, *(const type *const *)left, *(const type *const *)right,           \
                    __VA_ARGS__)
#define DEFINE_ORDER_AT(name, type, first, second, ...)                                            \
    static int name(const void *left, const void *right)                                           \
    {                                                                                              \
        const type *a = (first), *b = (second);                                                    \
        _Static_assert(sizeof((int[]){__VA_ARGS__}) <= sizeof(int[4]), "too many comparisons");    \
        return FIRST_NONZERO(__VA_ARGS__, 0, 0, 0, 0);                                             \
    }                                                                                              \
    static int name(const void *left, const void *right)
#define FIRST_NONZERO(a, b, c, d, ...) ((a) ?: (b) ?: (c) ?: (d))

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

void *array_resize(void *items, size_t *count, size_t *capacity, size_t new_count, size_t item_size)
    __attribute__((returns_nonnull));

/* Once it has an item, `items` ends with NULL, like argv. */
typedef ARRAY_OF(char *) string_list;

void strings_add(string_list *list, const char *text);
/* Takes ownership of `text`. */
void strings_add_owned(string_list *list, char *text);
void strings_addf(string_list *list, const char *format, ...) PRINTF_LIKE(2, 3);
void strings_add_all(string_list *list, const string_list *more);
/* Adds each piece of `text` between separators, empty ones too. */
void strings_split(string_list *list, const char *text, char separator);
bool strings_contain(const string_list *list, const char *text);
/* Sorts by bytes. */
void strings_sort(string_list *list);
/* The same, and drops repeats. */
void strings_sort_unique(string_list *list);
void strings_free(string_list *list);

#endif
