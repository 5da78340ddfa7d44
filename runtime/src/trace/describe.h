/* Writes the records that are not events into the open trace. For the holder of the lock. */
#ifndef NXP_DESCRIBE_H
#define NXP_DESCRIBE_H

#include "hook/thread.h"
#include "modules/module.h"

void nxp_describe_header(void);

/* Also gives the prepared module and its procedures their ids. */
void nxp_describe_module(nxp_module *module);
void nxp_describe_unload(const nxp_module *module);

/* Also gives the thread its track, which begins at `time`. */
void nxp_describe_thread(nxp_thread *thread, uint64_t time);

/* For a preamble, in which the thread begins at its latest event. */
void nxp_describe_thread_again(const nxp_thread *thread);

/* Each writes nothing if there is nothing new to say. */
void nxp_describe_thread_name(nxp_thread *thread);
void nxp_describe_losses(nxp_thread *thread);
void nxp_describe_definitions(void);

void nxp_describe_clock(void);

/* The threads' names, the definitions and the clock, as they are just before a trace ends. */
void nxp_describe_latest(void);

/* Keeps the description of a thread that is about to end, after which the system may forget it. The
 * thread itself may call this without the lock. */
void nxp_describe_keep_name(nxp_thread *thread);

#endif
