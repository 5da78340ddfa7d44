/* Starts and ends captures, and keeps the open one going. For the holder of the lock.
 *
 * Anyone may close the gate at any time, without the lock. Whoever holds the lock next then ends
 * the capture. */
#ifndef NXP_CAPTURE_H
#define NXP_CAPTURE_H

#include "modules/module.h"
#include "nxp_trace.h"

bool nxp_capture_start(nxp_start_reason reason);
bool nxp_capture_stop(nxp_end_reason reason);
bool nxp_capture_flush(void);

/* Tells samplers whether capture is on. */
void nxp_capture_publish(void);

/* The writer's regular work. */
void nxp_capture_pass(void);

/* After the module has been added, and before it is removed. */
void nxp_capture_module_loaded(nxp_module *module);
void nxp_capture_module_leaving(nxp_module *module);

/* Switches the module's sites off, at the least cost to the program. */
void nxp_capture_pause_module(nxp_module *module);

/* After any change to the modules. Ends the capture if their sites find no memory. */
void nxp_capture_update_sites(void);

#endif
