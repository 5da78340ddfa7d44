/* What standard output or standard error is connected to. */
#ifndef SUPPORT_TERMINAL_H
#define SUPPORT_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

bool terminal_is_tty(FILE *stream);
/* COLUMNS if set, otherwise the terminal's width, and 0 when there is no terminal to fit. */
unsigned terminal_width(FILE *stream);
/* Whether to write ANSI colours: only to a capable terminal, and never with NO_COLOR set. */
bool terminal_has_colour(FILE *stream);

#endif
