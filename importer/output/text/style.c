/* Uses only the basic ANSI colours, which terminals adapt to a light or a dark background. */
#include "output/text/style.h"

#include "support/terminal.h"
#include "support/utf8.h"

#include <stdlib.h>

static bool has_colour(void)
{
    static bool asked, answer;

    if (!asked)
        answer = terminal_has_colour(stdout);
    asked = true;
    return answer;
}

text_style style_for_share(double share)
{
    return share >= 0.2 ? STYLE_RED : share >= 0.05 ? STYLE_YELLOW : STYLE_GREEN;
}

void style_append(byte_buffer *out, text_style style, const char *text)
{
    static const int codes[] = {[STYLE_BOLD] = 1,    [STYLE_DIM] = 2,    [STYLE_RED] = 31,
                                [STYLE_YELLOW] = 33, [STYLE_GREEN] = 32, [STYLE_CYAN] = 36};

    if (style != STYLE_PLAIN && *text && has_colour())
        buffer_printf(out, "\x1b[%dm%s\x1b[0m", codes[style], text);
    else
        buffer_append_text(out, text);
}

void style_printf(text_style style, const char *format, ...)
{
    byte_buffer text = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    char *printable = utf8_printable(buffer_text(&text));
    buffer_truncate(&text, 0);
    style_append(&text, style, printable);
    fputs(buffer_text(&text), stdout);
    free(printable);
    buffer_free(&text);
}
