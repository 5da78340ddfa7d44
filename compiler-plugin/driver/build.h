/* Carries out one command, with or without -profile, and declares its steps. */
#ifndef DRIVER_BUILD_H
#define DRIVER_BUILD_H

#include "driver/plan.h"

/* For `lost_flag`, see link_run. */
bool build_plain(const request *command, const toolchain *tools, bool *lost_flag,
                 error_info *error);
/* Needs toolchain_choose_route first. */
bool build_profiled(const request *command, const toolchain *tools, error_info *error);

/* bitcode_route.c, for a Clang that cannot load the plugin. It is needed if any job generates code.
 * If none does, Clang can run the command itself. */
bool bitcode_route_is_needed(const build_plan *plan);
bool bitcode_route_run(const build_plan *plan, const request *command, const toolchain *tools,
                       error_info *error);

/* link.c. Adds the runtime and a build id to `extra`, for a plan that links. */
bool link_add_options(string_list *extra, const request *command, const toolchain *tools,
                      const build_plan *plan, error_info *error);
/* Runs a command that may link, and explains a failure that is about the runtime. Where libtool
 * has dropped -profile from the command, it fails in silence and sets `lost_flag`, unless NULL. */
bool link_run(const string_list *arguments, quoting_style style, const request *command,
              bool *lost_flag, error_info *error);
/* Warns if the image has no table. */
void link_check_image(const char *path);

/* mend.c. If the command links a stripped libstdc++.a, puts a mended copy in the scratch folder,
 * and adds the option that makes the linker find it first. */
bool mend_add_options(string_list *extra, const request *command, const toolchain *tools,
                      error_info *error);

#endif
