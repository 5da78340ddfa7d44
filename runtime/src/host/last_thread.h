/* A process ends when its last thread does, and the runtime's threads must not keep it alive.
 *
 * The writer waits on one thread of the program, the witness, and looks for another when that ends.
 */
#ifndef NXP_LAST_THREAD_H
#define NXP_LAST_THREAD_H

#include "base/base.h"

/* Makes the calling thread the witness, if there is none. */
void nxp_last_thread_init(void);

/* For the writer thread, when the witness has ended. Ends the process if no other is left. Fails
 * if the system has long refused to list the threads: the runtime's must then end by themselves. */
bool nxp_last_thread_check(void);

/* The calling thread has begun to end. */
void nxp_last_thread_ending(void);

#endif
