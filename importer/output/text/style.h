/* How standard output is written: its format, its width, and colour where a terminal wants it. */
#ifndef TEXT_STYLE_H
#define TEXT_STYLE_H

#include "support/buffer.h"

#define OUTPUT_FORMATS "table|csv|json|markdown"
enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

typedef struct {
    int format;
    bool short_names; /* shorten names even where there is room for them */
} print_settings;

/* Set by the command line, before anything is printed. */
extern print_settings printing;

static inline bool printing_for_people(void)
{
    return printing.format == FORMAT_TABLE || printing.format == FORMAT_MARKDOWN;
}

/* The columns that a line must fit, or 0 for any number. */
size_t printing_width(void);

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
/* Appends text that is already printable. In Markdown it is escaped, and has no style. */
void style_append(byte_buffer *out, text_style style, const char *text);
/* Prints any text, made safe for a terminal or Markdown. The only newline that is taken as one is
 * at the end of `format`. */
void style_printf(text_style style, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
