/* The units of figures, and how people read each in a column. */
#ifndef TEXT_UNITS_H
#define TEXT_UNITS_H

#include "input/quantity.h"

typedef enum {
    UNIT_WORD,    /* text that is aligned like a number */
    UNIT_TEXT,    /* left-aligned */
    UNIT_NAME,    /* left-aligned, and shortened to the room that is left; one to a table */
    UNIT_INTEGER, /* 4120 */
    UNIT_COUNT,   /* 4,120 */
    UNIT_MEAN,    /* a mean of counts, with a decimal only where that matters: 2.5 */
    UNIT_NUMBER,  /* 0.25 */
    UNIT_BYTES,   /* 4.02 KiB */
    UNIT_SECONDS, /* 12.0 ms */
    UNIT_MARGIN,  /* ±12.0 ms, and nothing for 0 */
    UNIT_CHANGE,  /* +12.0 ms */
    UNIT_SHARE,   /* 12.3% */
    UNIT_BAR,     /* a share, drawn */
} figure_unit;

/* `sign` goes before the number, and may be NULL. NaN gives "". */
short_text format_figure(figure_unit unit, const char *sign, double number);

/* "4.02 KiB" */
short_text format_size(double bytes);

#endif
