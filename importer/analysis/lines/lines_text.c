/* An image records only a procedure's first line, so the last is found by matching braces, as C and
 * C++ write them. */
#include "analysis/lines/lines_text.h"

#include "image/source_file.h"
#include "input/kept.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <ctype.h>
#include <string.h>

enum { LINES_WITHOUT_BODY = 10, TAB_WIDTH = 4 };

static const char *past(const char *text, const char *end)
{
    const char *found = strstr(text, end);

    return found ? found + strlen(end) : text + strlen(text);
}

static const char *past_raw_string(const char *quote)
{
    char *end = text_format(")%.*s\"", (int)strcspn(quote + 1, "(\n"), quote + 1);
    const char *after = past(quote, end);

    free(end);
    return after;
}

/* Steps over one comment, literal, number or other character. */
static const char *past_token(const char *c)
{
    if (c[0] == '/' && c[1] == '/')
        return c + strcspn(c, "\n");
    if (c[0] == '/' && c[1] == '*')
        return past(c + 2, "*/");
    if (c[0] == 'R' && c[1] == '"')
        return past_raw_string(c + 1);
    if (*c == '"' || *c == '\'') {
        char quote = *c++;

        for (; *c && *c != quote && *c != '\n'; c++)
            c += c[0] == '\\' && c[1];
        return c + (*c == quote);
    }
    if (isdigit((unsigned char)*c) && c[1] == '\'' && isxdigit((unsigned char)c[2]) && c[3] != '\'')
        return c + 2; /* a digit separator */
    return c + 1;
}

/* The body's closing brace, or the semicolon of a definition that has none. NULL if neither. */
static const char *find_end(const char *c)
{
    int braces = 0, parentheses = 0;

    for (; *c; c = past_token(c)) {
        parentheses += (*c == '(') - (*c == ')');
        braces += (*c == '{') - (*c == '}');
        if (braces > 0 || parentheses > 0 || (*c != '}' && *c != ';'))
            continue;

        /* `member{1},` and `member{1} {` are a constructor's initialisers. */
        char next = c[1 + strspn(c + 1, " \t\r\n")];
        if (*c == ';' || (next != ',' && next != '{'))
            return c;
    }
    return NULL;
}

source_text *source_read(const char *path)
{
    static ARRAY_OF(source_text *) files;

    FOR_EACH_POINTER (source_text, known, &files)
        if (strcmp(known->path, path) == 0)
            return known;

    source_text *source = memory_alloc(1, sizeof *source);
    error_info error = {0};

    *ARRAY_PUSH(&files) = source;
    source->path = kept_copy(path);
    if (!file_read(path, &source->bytes, &error))
        source->problem = kept_copy(error.message);
    utf8_append_file_text(&source->text, buffer_text(&source->bytes), source->bytes.size);

    const char *text = buffer_text(&source->text);

    for (const char *line = text; *line; line = past(line, "\n"))
        *ARRAY_PUSH(&source->starts) = (size_t)(line - text);
    return source;
}

bool source_has_digest(source_text *source, const char *digest_hex)
{
    if (!strings_contain(&source->digests, digest_hex) &&
        !strings_contain(&source->other_digests, digest_hex))
        strings_add(source_file_matches(&source->bytes, digest_hex) ? &source->digests
                                                                    : &source->other_digests,
                    digest_hex);
    return strings_contain(&source->digests, digest_hex);
}

const char *source_line(const source_text *source, int64_t number)
{
    byte_buffer text = {0};

    if (number < 1 || (size_t)number > source->starts.count)
        return NULL;
    for (const char *c = source->text.data + source->starts.items[number - 1]; *c && *c != '\n';
         c++) {
        size_t spaces = TAB_WIDTH - text.size % TAB_WIDTH;

        if (*c == '\t')
            memset(buffer_extend(&text, spaces), ' ', spaces);
        else if (*c != '\r')
            buffer_append_char(&text, *c);
    }
    return kept_take(buffer_take(&text));
}

int64_t source_body_end(const source_text *source, int64_t first_line)
{
    const char *text = source->text.data;
    const char *end = find_end(text + source->starts.items[first_line - 1]);
    int64_t last = first_line;

    while ((size_t)last < source->starts.count &&
           (end ? text + source->starts.items[last] <= end
                : last + 1 < first_line + LINES_WITHOUT_BODY))
        last++;
    return last;
}
