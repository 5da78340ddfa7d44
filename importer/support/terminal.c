/* Lets the user's variables overrule what the terminal says of itself. */
#include "support/terminal.h"

#include "support/platform.h"
#include "support/system.h"

#include <stdlib.h>
#include <string.h>

unsigned terminal_width(FILE *stream)
{
    char *columns = environment_get("COLUMNS");
    unsigned long width = columns ? strtoul(columns, NULL, 10) : 0;

    free(columns);
    return width > 0 && width <= 10000 ? (unsigned)width : platform_terminal_width(stream);
}

bool terminal_has_colour(FILE *stream)
{
    char *no_colour = environment_get("NO_COLOR"), *kind = environment_get("TERM");
    bool allowed = !(no_colour && *no_colour) && !(kind && strcmp(kind, "dumb") == 0);

    free(no_colour);
    free(kind);
    return allowed && terminal_is_tty(stream) && platform_enable_colour(stream);
}
