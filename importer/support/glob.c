/* Wildcard matching. Only the latest star is ever retried, so no pattern takes exponential time. */
#include "support/glob.h"

#include <stddef.h>

static int fold(char c, bool as_path)
{
    if (as_path && c >= 'A' && c <= 'Z')
        return c - 'A' + 'a';
    return as_path && c == '\\' ? '/' : c;
}

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

static bool match(const char *pattern, const char *text, bool as_path)
{
    const char *after_star = NULL, *retry = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?') {
            pattern++;
            text = next_character(text);
        } else if (fold(*pattern, as_path) == fold(*text, as_path)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = retry = next_character(retry);
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

bool glob_match(const char *pattern, const char *text)
{
    return match(pattern, text, false);
}

bool glob_match_path(const char *pattern, const char *path)
{
    return match(pattern, path, true);
}
