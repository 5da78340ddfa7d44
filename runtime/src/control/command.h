/* Carries out the commands that come from the window and from nxprof.h. */
#ifndef NXP_COMMAND_H
#define NXP_COMMAND_H

#include "base/base.h"

typedef enum nxp_command {
    NXP_COMMAND_START,
    NXP_COMMAND_STOP,
    NXP_COMMAND_SNAPSHOT,
    NXP_COMMAND_STATUS,
    NXP_MESSAGE_COUNT, /* the commands above are window messages */
    NXP_COMMAND_FLUSH,
    NXP_COMMAND_NO_WINDOW, /* its parameter is the system's error code, or 0 */
} nxp_command;

/* The reply that asks for the command again, because the lock was busy. */
#define NXP_REPLY_BUSY ((LRESULT) - 1)

/* How long a command waits for a stalled writer. */
enum { NXP_COMMAND_WAIT_MS = 8000 };

/* Replies as nxp_control.h says, or with NXP_REPLY_BUSY after a short wait for the lock. */
LRESULT nxp_command_obey(nxp_command command, WPARAM parameter);

#endif
