/* Quantities for a terminal: as the notes word them, or drawn. */
#ifndef TEXT_UNITS_H
#define TEXT_UNITS_H

#include "input/quantity.h"

/* A fraction as a bar of up to BAR_COLUMNS cells, in eighths. */
enum { BAR_COLUMNS = 10 };
short_text format_bar(double share);

#endif
