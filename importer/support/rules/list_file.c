/* Reads a list as people save it. A stray character would make a pattern silently match nothing. */
#include "support/rules/list_file.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

/* Pasting from a web page brings no-break spaces, and joining two files a byte order mark. */
static void append_tidied(byte_buffer *out, const char *text, const char *end)
{
    static const struct {
        const char *from;
        char to;
    } changes[] = {{"\r\n", '\n'}, {"\r", '\n'}, {"\t", ' '}, {"\xC2\xA0", ' '}, {UTF8_MARK, ' '}};

    while (text < end) {
        size_t i = 0;

        while (i < COUNT_OF(changes) && !text_starts_with(text, changes[i].from))
            i++;
        if (*text)
            buffer_append(out, i < COUNT_OF(changes) ? &changes[i].to : text, 1);
        else
            buffer_append_text(out, UTF8_REPLACEMENT_TEXT);
        text += i < COUNT_OF(changes) ? strlen(changes[i].from) : 1;
    }
}

/* Only at the start of a word, since a lambda's name has a '#'. */
static bool starts_comment(const char *line, size_t at)
{
    return (at == 0 || line[at - 1] == ' ') &&
           (line[at] == '#' || text_starts_with(line + at, "//"));
}

static char *rule_on(const char *line)
{
    size_t size = 0;

    line += strspn(line, " ");
    while (line[size] && !starts_comment(line, size))
        size++;
    while (size > 0 && line[size - 1] == ' ')
        size--;
    return text_copy_n(line, size);
}

bool list_file_read(const char *path, string_list *lines, error_info *error)
{
    byte_buffer bytes = {0}, text = {0}, tidy = {0};
    string_list whole = {0};
    bool ok = file_read(path, &bytes, error);

    utf8_append_file_text(&text, buffer_text(&bytes), bytes.size);
    append_tidied(&tidy, buffer_text(&text), buffer_text(&text) + text.size);
    strings_split(&whole, buffer_text(&tidy), '\n');
    for (size_t i = 0; ok && i < whole.count; i++) {
        strings_add_owned(lines, rule_on(whole.items[i]));
        if (strstr(lines->items[i], UTF8_REPLACEMENT_TEXT)) {
            error_set(error, "%s:%zu: the rule is not UTF-8 text", path, i + 1);
            ok = error_hint(error, "save the list as UTF-8, or as UTF-16 with a byte order mark");
        }
    }
    strings_free(&whole);
    buffer_free(&tidy);
    buffer_free(&text);
    buffer_free(&bytes);
    return ok;
}
