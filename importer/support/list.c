/* Growable arrays and string lists. */
#include "support/list.h"

#include "support/buffer.h"
#include "support/memory.h"

#include <string.h>

void *array_resize(void *items, size_t *count, size_t *capacity, size_t new_count, size_t item_size)
{
    if (!items || new_count > *capacity) {
        size_t doubled = *capacity * 2 + 4;

        *capacity = new_count > doubled ? new_count : doubled;
        items = memory_resize(items, *capacity, item_size);
    }
    if (new_count > *count)
        memset((char *)items + *count * item_size, 0, (new_count - *count) * item_size);
    *count = new_count;
    return items;
}

void strings_add_owned(string_list *list, char *text)
{
    size_t index = list->count;

    ARRAY_RESIZE(list, index + 2);
    list->items[index] = text;
    list->count = index + 1;
}

void strings_add(string_list *list, const char *text)
{
    strings_add_owned(list, text_copy(text));
}

void strings_addf(string_list *list, const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    strings_add_owned(list, buffer_take(&text));
}

void strings_add_all(string_list *list, const string_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

void strings_split(string_list *list, const char *text, char separator)
{
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        strings_add_owned(list, text_copy_n(text, (size_t)(end - text)));
    strings_add(list, text);
}

bool strings_contain(const string_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(string_list *list)
{
    ARRAY_SORT(list, compare_strings);
}

void strings_sort_unique(string_list *list)
{
    size_t kept = 0;

    strings_sort(list);
    for (size_t i = 0; i < list->count; i++) {
        if (kept && strcmp(list->items[kept - 1], list->items[i]) == 0)
            free(list->items[i]);
        else
            list->items[kept++] = list->items[i];
    }
    if (kept)
        list->items[list->count = kept] = NULL;
}

void strings_free(string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    ARRAY_FREE(list);
}
