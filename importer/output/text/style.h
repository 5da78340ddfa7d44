/* Colour on standard output, where it is a terminal that wants it. */
#ifndef TEXT_STYLE_H
#define TEXT_STYLE_H

#include "support/buffer.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_YELLOW,
    STYLE_GREEN,
    STYLE_CYAN,
} text_style;

/* Warmer for a larger share of the time. */
text_style style_for_share(double share);
/* Appends text that is already printable. */
void style_append(byte_buffer *out, text_style style, const char *text);
/* Prints any text, made safe for a terminal. A newline is not safe: end lines with putchar. */
void style_printf(text_style style, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
