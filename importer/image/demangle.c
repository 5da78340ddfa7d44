/* Gives a symbol the name that the pass would give it, within a tighter bound. */
#include "image/demangle.h"

#include "support/names/display.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>

char *demangle_symbol(const char *symbol)
{
    char *name = strlen(symbol) <= DEMANGLE_MAX_BYTES ? name_for_display(symbol) : NULL;
    const char *shown = name && strlen(name) <= DEMANGLE_MAX_BYTES ? name : symbol;
    size_t size = strlen(shown);
    byte_buffer repaired = {0};

    utf8_append_repaired(&repaired, shown, size < DEMANGLE_MAX_BYTES ? size : DEMANGLE_MAX_BYTES);
    free(name);
    return buffer_take(&repaired);
}
