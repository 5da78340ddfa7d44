/* Carries out one command, with or without -profile. */
#ifndef DRIVER_BUILD_H
#define DRIVER_BUILD_H

#include "driver/toolchain.h"

/* For `lost_flag`, see link_run. */
bool build_plain(const request *command, const toolchain *tools, bool *lost_flag,
                 error_info *error);
/* Needs toolchain_choose_route first. */
bool build_profiled(const request *command, const toolchain *tools, error_info *error);

#endif
