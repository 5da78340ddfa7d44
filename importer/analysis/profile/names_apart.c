/* Finds the words in which names differ that look alike once they are shortened.
 *
 * Each round sorts the names into groups that cannot be told apart yet, and gives each member the
 * word at which its group's names first diverge. */
#include "analysis/profile/names.h"

#include "support/list.h"
#include "support/memory.h"

#include <ctype.h>
#include <string.h>

enum { MOST_WORDS = 4, BYTES_AROUND = 20 };

typedef struct {
    const char *name, *shortened;
    char **words; /* its place in the result */
} name_entry;

DEFINE_ORDER(compare_shown, name_entry, strcmp(a->shortened, b->shortened),
             strcmp(*a->words ? *a->words : "", *b->words ? *b->words : ""));

DEFINE_ORDER(compare_entries, name_entry, compare_shown(a, b), strcmp(a->name, b->name));

/* Spaces belong, for "unsigned long". */
static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_$ *&", c)) || (c & 0x80);
}

static bool continues_character(char c)
{
    return (c & 0xc0) == 0x80;
}

/* Adds the word around `at`. Where there is none, as in "f()" beside "f(int)", adds a dash. */
static void add_word(const name_entry *entry, size_t at)
{
    const char *name = entry->name;
    size_t start = at, end = at;

    while (start && is_in_word(name[start - 1]) &&
           (at - start < BYTES_AROUND || continues_character(name[start])))
        start--;
    while ((is_in_word(name[end]) || name[end] == ':') &&
           (end - at < BYTES_AROUND || continues_character(name[end])))
        end++;
    while (start < end && name[start] == ' ')
        start++;
    while (start < end && name[end - 1] == ' ')
        end--;

    char *before = *entry->words;
    *entry->words =
        text_format("%s%s%.*s", before ? before : "", before ? ", " : "",
                    start < end ? (int)(end - start) : 1, start < end ? name + start : "-");
    free(before);
}

/* The names are in order, so the first and the last diverge soonest. Returns whether they do. */
static bool tell_apart(const name_entry *group, size_t count)
{
    const char *first = group[0].name, *last = group[count - 1].name;
    size_t at = 0;

    while (first[at] && first[at] == last[at])
        at++;
    if (first[at] == last[at])
        return false;
    for (size_t i = 0; i < count; i++)
        add_word(&group[i], at);
    return true;
}

char **names_differences(const char *const *names, const char *const *shortened, size_t count)
{
    char **words = memory_alloc(count + 1, sizeof *words);
    ARRAY_OF(name_entry) entries = {0};
    bool has_changed = true;

    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(&entries) = (name_entry){names[i], shortened[i], &words[i]};
    for (int round = 0; round < MOST_WORDS && has_changed; round++) {
        has_changed = false;
        ARRAY_SORT(&entries, compare_entries);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && compare_shown(&entries.items[first], &entries.items[end]) == 0)
                end++;
            has_changed |= tell_apart(&entries.items[first], end - first);
        }
    }
    ARRAY_FREE(&entries);
    return words;
}
