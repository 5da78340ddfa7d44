/* Builds Clang's command line. Ours go first, so the user's options override them. */
#ifndef DRIVER_COMPOSE_H
#define DRIVER_COMPOSE_H

#include "driver/toolchain.h"

#define PROFILE_DEFINITION "-DNXP_PROFILE=1"

/* `extra` may be NULL. Its options cause no warning where Clang has no use for them. */
void compose_command(string_list *out, const request *command, const toolchain *tools,
                     const string_list *extra);
/* Adds to `extra` what compiling with -profile needs. */
void compose_compile_options(string_list *extra, const request *command, const toolchain *tools);
void compose_linker_option(string_list *extra, const request *command, const char *option);

#endif
