/* Uses only the basic ANSI colours, which terminals adapt to a light or a dark background. */
#include "output/text/style.h"

#include "support/memory.h"
#include "support/terminal.h"
#include "support/utf8.h"

#include <ctype.h>
#include <string.h>

print_settings printing;

size_t printing_width(void)
{
    return printing.format == FORMAT_MARKDOWN ? 0 : terminal_width(stdout);
}

/* Whether the character could start markup. Any text may come to stand first on a line, where "- "
 * and "1. " start a list. An underscore inside a word is no markup. */
static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    if (strchr("-+=.)", *at))
        return at == text + strspn(text, " 0123456789") && (at[1] == ' ' || at[1] == *at);
    return strchr("\\`*[]<>|&~#$", *at);
}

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

    if (printing.format == FORMAT_MARKDOWN) {
        for (const char *at = text; *at; at++) {
            if (is_markup(text, at))
                buffer_append_char(out, '\\');
            buffer_append_char(out, *at);
        }
    } else if (style != STYLE_PLAIN && *text && has_colour()) {
        buffer_printf(out, "\x1b[%dm%s\x1b[0m", codes[style], text);
    } else {
        buffer_append_text(out, text);
    }
}

void style_printf(text_style style, const char *format, ...)
{
    bool ends_line = text_ends_with(format, "\n");
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    buffer_truncate(&text, text.size - ends_line);

    char *printable = utf8_printable(buffer_text(&text));
    buffer_truncate(&text, 0);
    style_append(&text, style, printable);
    fputs(buffer_text(&text), stdout);
    if (ends_line) /* Markdown joins lines that do not end with two spaces */
        puts(printing.format == FORMAT_MARKDOWN ? "  " : "");
    free(printable);
    buffer_free(&text);
}
