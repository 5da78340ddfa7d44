/* Tidies the demangler's output, so that one filter or query suits both ABIs. */
#include "support/names/display.h"

#include "support/buffer.h"
#include "support/memory.h"
#include "support/names/demangle.h"

#include <ctype.h>
#include <string.h>

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* What follows the function's own calling convention: the first one that is neither a template
 * argument's nor a returned function pointer's. */
static const char *after_convention(const char *text)
{
    static const char *const conventions[] = {"__cdecl ", "__vectorcall ", "__regcall "};
    int depth = 0;

    for (const char *at = text; *at; at++) {
        depth += (*at == '<') - (*at == '>');
        if (depth != 0 || (at != text && at[-1] != ' '))
            continue;
        for (size_t i = 0; i < COUNT_OF(conventions); i++)
            if (text_starts_with(at, conventions[i]))
                return at + strlen(conventions[i]);
    }
    return text;
}

static char *tidy_microsoft(const char *text)
{
    static const struct {
        const char *from, *to;
    } changes[] = {
        {"(void)", "()"},    {"class ", ""},
        {"struct ", ""},     {"union ", ""},
        {"enum ", ""},       {"__cdecl ", ""},
        {"public: ", ""},    {"private: ", ""},
        {"protected: ", ""}, {"`anonymous namespace'", "(anonymous namespace)"},
    };
    const char *start = after_convention(text);
    byte_buffer out = {0};

    for (const char *at = start; *at;) {
        bool inside_word = at != start && is_word_char(at[-1]) && is_word_char(*at);
        size_t i = 0;

        while (i < COUNT_OF(changes) && (inside_word || !text_starts_with(at, changes[i].from)))
            i++;
        if (i < COUNT_OF(changes)) {
            buffer_append_text(&out, changes[i].to);
            at += strlen(changes[i].from);
        } else {
            buffer_append_char(&out, *at++);
        }
    }
    return buffer_take(&out);
}

char *name_for_display(const char *symbol)
{
    const char *suffix = strstr(symbol, "@@");
    char *demangled = demangle(symbol);

    if (demangled) {
        char *name =
            symbol[0] == '?' ? tidy_microsoft(demangled) : rust_name_tidy(symbol, demangled);

        if (!name)
            return demangled;
        free(demangled);
        return name;
    }
    /* A C function declared __vectorcall is NAME@@BYTES. */
    if (symbol[0] != '?' && suffix && suffix[2 + strspn(suffix + 2, "0123456789")] == '\0')
        return text_copy_n(symbol, (size_t)(suffix - symbol));
    return text_copy(symbol);
}

/* Where the parameter list opens, or the end. A clone's " (.suffix)" is not the list. */
static size_t parameters_start(const char *name)
{
    const char *clone = strstr(name, " (.");
    size_t size = clone ? (size_t)(clone - name) : strlen(name);
    int depth = 0;

    for (size_t i = size; i-- > 0;) {
        depth += (name[i] == ')') - (name[i] == '(');
        if (name[i] == '(' && depth == 0)
            return i;
    }
    return size;
}

static bool is_operator_at(const char *name, size_t i)
{
    return text_starts_with(name + i, "operator") && !is_word_char(name[i + strlen("operator")]) &&
           (i == 0 || !is_word_char(name[i - 1]));
}

char *name_without_signature(const char *name)
{
    size_t start = 0, end = parameters_start(name);
    int depth = 0;

    /* The return type ends at the last space outside brackets. An operator's own spaces and
     * brackets do not count, nor does the one in "A::f() const::Local::g". */
    for (size_t i = 0; i < end && !(depth == 0 && is_operator_at(name, i)); i++) {
        depth += (strchr("<(`", name[i]) != NULL) - (name[i] == '>' || name[i] == ')');
        if (name[i] == '\'' && memchr(name, '`', i))
            depth--;
        if (name[i] == ' ' && depth == 0 && !text_starts_with(name + i, " const::"))
            start = i + 1;
    }
    return text_copy_n(name + start, end - start);
}
