/* Ranks names by edit distance, ignoring ASCII case. Swapping two neighbours is one edit. */
#include "analysis/profile/similar.h"

#include "support/buffer.h"
#include "support/list.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_COMPARED = 255 };

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t rows[3][LONGEST_COMPARED + 1];

    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3], *above = rows[(i - 1) % 3], *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            row[j] = size_min(size_min(above[j], row[j - 1]) + 1,
                              above[j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                row[j] = size_min(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

static bool contains(const char *text, const char *part)
{
    while (*text && !text_starts_with_nocase(text, part))
        text++;
    return *text;
}

/* SIZE_MAX if the two are not alike. A key that holds the typed text ranks after any slip. */
static size_t distance(const char *typed, const char *key)
{
    size_t typed_size = strlen(typed), key_size = strlen(key), allowed = (typed_size + 2) / 3;

    if (typed_size <= LONGEST_COMPARED && key_size <= LONGEST_COMPARED) {
        size_t edits = edit_distance(typed, typed_size, key, key_size);

        if (edits <= allowed && edits < typed_size)
            return edits;
    }
    if (typed_size < 3 || typed_size > LONGEST_COMPARED)
        return SIZE_MAX;
    return contains(key, typed) ? allowed + 1 : SIZE_MAX;
}

void similar_offer(similar_names *names, const char *key, const char *name)
{
    size_t how_far = distance(names->typed, key), at = 0;

    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->best[i], name) == 0)
            return;
        at += names->distance[i] <= how_far;
    }
    if (how_far == SIZE_MAX || at == SIMILAR_MOST)
        return;
    names->count = size_min(names->count + 1, SIMILAR_MOST);
    for (size_t i = names->count - 1; i > at; i--) {
        names->best[i] = names->best[i - 1];
        names->distance[i] = names->distance[i - 1];
    }
    names->best[at] = name;
    names->distance[at] = how_far;
}

bool similar_hint(const similar_names *names, error_info *error)
{
    byte_buffer list = {0};

    for (size_t i = 0; i < names->count; i++) {
        const char *before = i == 0 ? "" : i + 1 < names->count ? ", " : " or ";

        buffer_printf(&list, "%s'%s'", before, names->best[i]);
    }
    if (names->count)
        error_hint(error, "did you mean %s?", buffer_text(&list));
    buffer_free(&list);
    return names->count > 0;
}
