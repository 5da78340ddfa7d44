/* What -profile adds to a link, and what is said when only half of a build had the flag. */
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include "driver/plan.h"
#include "driver/toolchain.h"

/* Adds the runtime and a build id to `extra`, for a plan that links. */
bool link_add_options(string_list *extra, const request *command, const toolchain *tools,
                      const build_plan *plan, error_info *error);
/* Runs a command that may link, and explains a failure that is about the runtime. Where libtool
 * has dropped -profile from the command, it fails in silence and sets `lost_flag`, unless NULL. */
bool link_run(const string_list *arguments, quoting_style style, const request *command,
              bool *lost_flag, error_info *error);
/* Warns if the image has no table. */
void link_check_image(const char *path);

#endif
