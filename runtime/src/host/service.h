/* Starts and dismisses the runtime's two threads. The caller holds the loader lock, except where
 * noted, and never waits for either thread to start or end. */
#ifndef NXP_SERVICE_H
#define NXP_SERVICE_H

#include "base/base.h"

/* Starts whichever is missing, and warns once if it cannot. */
void nxp_service_start(bool in_program);
void nxp_service_dismiss(void);

/* Makes the resident code call this module, or none. Once it returns, none is in the former host.
 */
void nxp_service_set_host(bool this_module);

/* The pass of base/seam.h. */
void nxp_service_pass(bool borrowed);

/* Outside the loader lock: waits a few seconds at most until the window exists, or cannot. */
void nxp_service_await_window(void);

#endif
