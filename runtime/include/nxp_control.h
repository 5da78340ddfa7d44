/* Contract: the control window and its messages.
 *
 * Each message name goes to RegisterWindowMessage. No parameter or reply is ever a pointer. */
#ifndef NXP_CONTROL_H
#define NXP_CONTROL_H

#define NXP_WINDOW_CLASS L"NexusFPCProfilerControl"
#define NXP_WINDOW_TITLE_PREFIX L"NexusFPCProfiler-" /* then the process id, in decimal */

/* With NEXUS_PROFILE_WINDOW=later the runtime owns an event of this name, and makes the window when
 * a controller sets it. Then comes the process id, in decimal. */
#define NXP_WINDOW_REQUEST_PREFIX "Local\\nxprof-window-1-"

/* Both parameters are 0. The reply is 1 on success and 0 on failure. */
#define NXP_MESSAGE_START L"NexusFPCProfiler.Start"
#define NXP_MESSAGE_STOP L"NexusFPCProfiler.Stop"
#define NXP_MESSAGE_SNAPSHOT L"NexusFPCProfiler.Snapshot"

/* With wParam 0 the reply is an nxp_status; a runtime without this message replies 0. With wParam
 * N above 0 it is the Nth counter of NXP_COUNTERS. */
#define NXP_MESSAGE_STATUS L"NexusFPCProfiler.Status"

typedef enum nxp_status { NXP_STATUS_ACTIVE = 1, NXP_STATUS_PAUSED = 2 } nxp_status;

/* The fields of nxp_counters in nxprof.h, in order. New ones go last. */
#define NXP_COUNTERS(X)                                                                            \
    X(events)                                                                                      \
    X(blocks_made)                                                                                 \
    X(blocks_released)                                                                             \
    X(blocks_live)                                                                                 \
    X(bytes)                                                                                       \
    X(stalls)                                                                                      \
    X(stall_us)                                                                                    \
    X(lost_events)                                                                                 \
    X(memory_bytes)                                                                                \
    X(threads)                                                                                     \
    X(captures)                                                                                    \
    X(counted_procedures)

#endif
