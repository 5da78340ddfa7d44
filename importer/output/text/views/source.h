/* Prints a procedure's source, and the columns of heat that stand before lines and instructions. */
#ifndef VIEWS_SOURCE_H
#define VIEWS_SOURCE_H

#include "analysis/lines/lines.h"

/* `total` is the procedure's. A column that it has nothing in is left out. */
void source_print_heat(const heat_time *time, const heat_time *total);
/* An empty line, the title and, if there are any, the names of the columns and then `more`. */
void source_print_title(const char *title, const heat_time *total, const char *more);

void source_print(const source_listing *listing);

#endif
