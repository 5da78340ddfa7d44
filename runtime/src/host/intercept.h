/* Sets up the hooks on imports that the settings ask for, and moves them from module to module.
 * Runs under the loader lock, and does nothing if none is asked for. */
#ifndef NXP_INTERCEPT_H
#define NXP_INTERCEPT_H

#include "base/base.h"

/* This module has joined. */
void nxp_intercept_join(bool is_program);

/* This module's hooks run from now on, unless the program's own do. */
void nxp_intercept_host(bool is_program);

/* Leaves no thread in this module's hooks. */
void nxp_intercept_resign(bool is_last);

#endif
