/* Shortens Itanium and Microsoft demangler output by its brackets alone, with no real parsing.
 *
 * Names come from traces, so brackets need not balance. Each step is one pass over the name. */
#include "analysis/profile/names.h"

#include "input/kept.h"
#include "support/buffer.h"
#include "support/memory.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_SHOWN = 3 };

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

static bool starts_word(const char *name, const char *at)
{
    return at == name || !is_word(at[-1]);
}

static char *drop_noise(const char *name)
{
    static const char *const swaps[][2] = {
        {"(anonymous namespace)::", ""},
        {"`anonymous namespace'::", ""},
        {"__cxx11::", ""},
        {"__1::", ""},
        {"[abi:cxx11]", ""},
        {"public: ", ""},
        {"protected: ", ""},
        {"private: ", ""},
        {"virtual ", ""},
        {"static ", ""},
        {"class ", ""},
        {"struct ", ""},
        {"enum ", ""},
        {"__cdecl ", ""},
        {"basic_string<char, std::char_traits<char>, std::allocator<char>>", "string"},
        {"basic_string_view<char, std::char_traits<char>>", "string_view"},
    };
    byte_buffer out = {0};

    for (const char *at = name; *at;) {
        size_t i = is_word(*at) && !starts_word(name, at) ? COUNT_OF(swaps) : 0;

        while (i < COUNT_OF(swaps) && (*at != *swaps[i][0] || !text_starts_with(at, swaps[i][0])))
            i++;
        if (i < COUNT_OF(swaps)) {
            buffer_append_text(&out, swaps[i][1]);
            at += strlen(swaps[i][0]);
        } else {
            buffer_append_char(&out, *at++);
        }
    }
    return buffer_take(&out);
}

/* The size of what starts here and must not be read as brackets or as a space between words:
 * "operator<<", "operator new", "<lambda_1>". Otherwise 0. */
static size_t atom_size(const char *name, const char *at)
{
    static const char *const symbols[] = {"()", "<=>", "<<=", ">>=", "->*", "<<",
                                          ">>", "<=",  ">=",  "->",  "<",   ">"};
    const size_t keyword = strlen("operator");

    if (*at != '<' && *at != 'o')
        return 0;
    if (text_starts_with(at, "<lambda"))
        return strcspn(at, ">") + (strchr(at, '>') != NULL);
    if (!text_starts_with(at, "operator") || !starts_word(name, at))
        return 0;
    if (text_starts_with(at + keyword, "<<") && is_word(at[keyword + 2]))
        return keyword + 1; /* operator< and its template arguments */
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (text_starts_with(at + keyword, symbols[i]))
            return keyword + strlen(symbols[i]);
    }
    return at[keyword] == ' ' ? strcspn(at, "(<") : 0;
}

/* Puts `filler` for the contents of each bracket that stands inside `depth` others. Without a
 * filler the brackets go too. */
static char *collapse(const char *name, const char *brackets, size_t depth, const char *filler)
{
    byte_buffer out = {0};
    size_t level = 0;

    for (const char *at = name; *at;) {
        size_t atom = atom_size(name, at), size = atom ? atom : 1;
        bool opens = !atom && *at == brackets[0], closes = !atom && *at == brackets[1] && level;

        level -= closes;
        if (level < depth || (level == depth && (filler || !(opens || closes))))
            buffer_append(&out, at, size);
        if (opens && level++ == depth && filler && at[1] != brackets[1])
            buffer_append_text(&out, filler);
        at += size;
    }
    return buffer_take(&out);
}

/* Skips a return type: all up to the last space outside brackets before the parameters. */
static const char *after_return_type(const char *name)
{
    const char *start = name, *at = name;
    size_t level = 0;

    for (; *at && (*at != '(' || level); at++) {
        size_t atom = atom_size(name, at);

        if (atom)
            at += atom - 1;
        else if (*at == '<' || *at == '`')
            level++;
        else if ((*at == '>' || *at == '\'') && level)
            level--;
        else if (*at == ' ' && !level)
            start = at + 1;
    }
    start += strspn(start, "*&");
    return *at && start < at ? start : name;
}

static void replace(char **text, char *with)
{
    free(*text);
    *text = with;
}

const char *name_last(const char *bare)
{
    for (const char *colons; (colons = strstr(bare, "::")) && colons[2];)
        bare = colons + 2;
    return bare;
}

char *name_bare(const char *name)
{
    static const char *const qualifiers[] = {" &&", " &", " volatile", " const"};
    char *text = drop_noise(name);

    replace(&text, text_copy(after_return_type(text)));
    replace(&text, collapse(text, "<>", 0, NULL));
    replace(&text, collapse(text, "()", 0, NULL));
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
        if (text_ends_with(text, qualifiers[i]))
            text[strlen(text) - strlen(qualifiers[i])] = '\0';
    }
    if (!*text)
        replace(&text, text_copy(name));
    return text;
}

char *name_shorten(const char *name, size_t room, size_t (*measure)(const char *))
{
    char *text = measure(name) > room ? drop_noise(name) : text_copy(name);

    if (measure(text) > room)
        replace(&text, text_copy(after_return_type(text)));
    for (size_t depth = DEEPEST_SHOWN; depth > 0 && measure(text) > room; depth--)
        replace(&text, collapse(text, "<>", depth - 1, ELLIPSIS));
    if (measure(text) > room)
        replace(&text, collapse(text, "()", 0, ELLIPSIS));
    if (measure(text) > room)
        replace(&text, name_bare(name));
    return text;
}

static bool continues_character(char c)
{
    return (c & 0xc0) == 0x80;
}

static size_t count_characters(const char *text)
{
    size_t count = 0;

    for (; *text; text++)
        count += !continues_character(*text);
    return count;
}

const char *name_for_message(const char *name, size_t characters)
{
    char *text = name_shorten(name, characters, count_characters);
    const char *tail = text + strlen(text);

    if (count_characters(text) <= characters)
        return kept_take(text);
    for (size_t kept = 1; kept < characters;)
        kept += !continues_character(*--tail);
    replace(&text, text_format(ELLIPSIS "%s", tail));
    return kept_take(text);
}
