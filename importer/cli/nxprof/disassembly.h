/* Lists a procedure's instructions, with what was measured of each callee. */
#ifndef NXPROF_DISASSEMBLY_H
#define NXPROF_DISASSEMBLY_H

#include "analysis/edges.h"
#include "image/image.h"

/* `callees` holds only the edges from this procedure. */
bool disassembly_print(const image_file *image, const image_procedure *procedure,
                       const edge_list *callees, error_info *error);

#endif
