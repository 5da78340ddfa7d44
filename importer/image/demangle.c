/* Gives a symbol the name that the pass would give it, within a tighter bound. */
#include "image/demangle.h"

#include "support/names/display.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>

char *demangle_symbol(const char *symbol)
{
    char *name = strlen(symbol) <= DEMANGLE_MAX_BYTES ? name_for_display(symbol) : NULL;
    char *shown = utf8_repaired(name && strlen(name) <= DEMANGLE_MAX_BYTES ? name : symbol,
                                DEMANGLE_MAX_BYTES);

    free(name);
    return shown;
}
