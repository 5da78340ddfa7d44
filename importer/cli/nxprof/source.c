/* Finds and prints a procedure's source. An image records only the first line, so the last is found
 * by matching braces, as C and C++ write them. */
#include "cli/nxprof/source.h"

#include "cli/host/win64.h"
#include "output/text/style.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/utf8.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LINES_WITHOUT_BODY = 10, TAB_WIDTH = 4, LARGEST_SOURCE = 1 << 28 };

static bool is_source(const char *path)
{
    file_info info;
    error_info ignored;

    return file_stat(path, &info, &ignored) && info.is_regular && info.size <= LARGEST_SOURCE;
}

static char *find_below(const char *root, const char *path)
{
    for (const char *tail = path; *tail; tail += strcspn(tail, "/\\")) {
        tail += strspn(tail, "/\\");

        char *candidate = path_join(root, tail);
        if (is_source(candidate))
            return candidate;
        free(candidate);
    }
    return NULL;
}

char *source_find(const char *recorded, const char *const *roots)
{
    char *path = win64_host_path(recorded), *found = NULL;

    if (is_source(path))
        return path;
    for (; *roots && !found; roots++)
        found = find_below(*roots, path);
    free(path);
    return found;
}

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

static void print_line(int64_t number, const char *line)
{
    byte_buffer text = {0};

    for (; *line && *line != '\n'; line++) {
        size_t spaces = TAB_WIDTH - text.size % TAB_WIDTH;

        if (*line == '\t')
            memset(buffer_extend(&text, spaces), ' ', spaces);
        else if (*line != '\r')
            buffer_append_char(&text, *line);
    }
    style_printf(STYLE_DIM, "%7" PRId64, number);
    style_printf(STYLE_PLAIN, "%s%s", text.size ? "  " : "", buffer_text(&text));
    putchar('\n');
    buffer_free(&text);
}

bool source_print(const char *path, int64_t first_line, error_info *error)
{
    byte_buffer bytes = {0}, text = {0};
    bool ok = file_read(path, &bytes, error);

    utf8_append_file_text(&text, buffer_text(&bytes), bytes.size);

    const char *line = buffer_text(&text);
    for (int64_t number = 1; number < first_line && *line; number++)
        line = past(line, "\n");
    if (ok && !*line)
        ok = error_set(error, "%s has no line %" PRId64, path, first_line);

    const char *end = find_end(line);
    for (int64_t shown = 0; *line && (end ? line <= end : shown < LINES_WITHOUT_BODY); shown++) {
        print_line(first_line + shown, line);
        line = past(line, "\n");
    }
    buffer_free(&text);
    buffer_free(&bytes);
    return ok;
}
