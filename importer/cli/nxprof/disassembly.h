/* Lists a procedure's instructions, with their heat and what was measured of each callee. */
#ifndef NXPROF_DISASSEMBLY_H
#define NXPROF_DISASSEMBLY_H

#include "analysis/edges.h"
#include "cli/nxprof/annotate_image.h"

/* `total` is the sum of the image's heat. `callees` holds only the edges from this procedure. */
bool disassembly_print(const annotated_image *image, const heat_time *total,
                       const edge_list *callees, error_info *error);

#endif
