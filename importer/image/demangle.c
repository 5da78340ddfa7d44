/* Demangles Itanium symbols with GCC's demangler, and takes the plain name out of Microsoft's.
 *
 * GCC's hands its text over in pieces and allocates nothing, so it can be left in the middle of a
 * name that grows without bound. */
#include "image/demangle.h"

#include "support/list.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <setjmp.h>
#include <string.h>

/* What __cxa_demangle is built on. Returns 0 if the symbol was understood. */
int gcc_demangle(const char *symbol, void (*take)(const char *, size_t, void *),
                 void *context) __asm__("__gcclibcxx_demangle_callback");

typedef struct {
    byte_buffer *name;
    jmp_buf too_long;
} name_sink;

static void take_piece(const char *text, size_t size, void *context)
{
    name_sink *sink = context;

    if (sink->name->size + size > DEMANGLE_MAX_BYTES)
        longjmp(sink->too_long, 1);
    buffer_append(sink->name, text, size);
}

static bool append_itanium(byte_buffer *name, const char *symbol)
{
    name_sink sink = {.name = name};

    if (setjmp(sink.too_long))
        return false;
    return gcc_demangle(symbol, take_piece, &sink) == 0;
}

/* "?run@Job@app@@QEAAXXZ" gives "app::Job::run". Templates, operators and names that refer back to
 * an earlier part are not understood. */
static bool append_microsoft(byte_buffer *name, const char *symbol)
{
    bool makes = text_starts_with(symbol, "??0"), ends = text_starts_with(symbol, "??1");
    const char *first = symbol + (makes || ends ? 3 : 1), *end = strstr(first, "@@");
    string_list parts = {0};
    bool plain = end != NULL;

    if (plain) {
        char *scoped = text_copy_n(first, (size_t)(end - first));

        strings_split(&parts, scoped, '@');
        free(scoped);
    }
    for (size_t i = parts.count; plain && i-- > 0;) {
        plain = !strchr("?0123456789", parts.items[i][0]);
        buffer_printf(name, "%s%s", parts.items[i], i ? "::" : "");
    }
    if (plain && (makes || ends))
        buffer_printf(name, "::%s%s", ends ? "~" : "", parts.items[0]);
    strings_free(&parts);
    return plain;
}

char *demangle_symbol(const char *symbol)
{
    size_t size = strlen(symbol);
    byte_buffer name = {0}, repaired = {0};
    bool understood =
        size <= DEMANGLE_MAX_BYTES &&
        (symbol[0] == '?' ? append_microsoft(&name, symbol)
                          : text_starts_with(symbol, "_Z") && append_itanium(&name, symbol));

    if (understood)
        utf8_append_repaired(&repaired, buffer_text(&name), name.size);
    else
        utf8_append_repaired(&repaired, symbol,
                             size < DEMANGLE_MAX_BYTES ? size : DEMANGLE_MAX_BYTES);
    buffer_free(&name);
    return buffer_take(&repaired);
}
