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

/* -1, 0 or 1, for a comparison function. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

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
void strings_free(string_list *list);

#endif
