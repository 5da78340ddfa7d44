/* Lists a procedure's instructions, with their heat and what was measured of each callee. */
#ifndef VIEWS_DISASSEMBLY_H
#define VIEWS_DISASSEMBLY_H

#include "analysis/lines/annotate_image.h"
#include "analysis/profile/edges.h"

/* `total` is the sum of the image's heat. `callees` holds only the edges from this procedure. */
bool disassembly_print(const annotated_image *image, const heat_time *total,
                       const edge_list *callees, error_info *error);

#endif
