/* Prints a procedure's source and its machine code, with columns of heat before both. */
#ifndef VIEWS_SOURCE_H
#define VIEWS_SOURCE_H

#include "analysis/lines/annotate_image.h"
#include "analysis/lines/lines.h"
#include "analysis/profile/edges.h"

/* `total` is the procedure's. A column that it has nothing in is left out. */
void source_print_heat(const heat_time *time, const heat_time *total);
/* An empty line, the title and, if there are any, the names of the columns and then `more`. */
void source_print_title(const char *title, const heat_time *total, const char *more);

void source_print(const source_listing *listing);

/* Lists the instructions, with what was measured of each callee. `total` is the sum of the image's
 * heat. `callees` holds only the edges from this procedure. */
bool disassembly_print(const annotated_image *image, const heat_time *total,
                       const edge_list *callees, error_info *error);

#endif
