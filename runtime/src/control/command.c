#include "control/command.h"

#include "base/lock.h"
#include "base/text.h"
#include "base/wake.h"
#include "control/capture.h"
#include "control/snapshot.h"
#include "control/state.h"
#include "hook/state.h"
#include "hook/thread.h"
#include "nxp_control.h"
#include "observe/diagnostics.h"

enum { LOCK_WAIT_MS = 20 };

static LRESULT status(WPARAM index)
{
    nxp_counters counters;

    if (index == 0)
        return nxp_hook_state->gate ? NXP_STATUS_ACTIVE : NXP_STATUS_PAUSED;
    if (index > sizeof counters / sizeof counters.events)
        return 0;
    nxp_diagnostics_counters(&counters);
    return (LRESULT)((const unsigned long long *)&counters)[index - 1];
}

static bool carry_out(nxp_command command)
{
    switch (command) {
    case NXP_COMMAND_START:
        return nxp_capture_start(NXP_START_MIDWAY);
    case NXP_COMMAND_STOP:
        return nxp_capture_stop(NXP_END_STOP);
    case NXP_COMMAND_SNAPSHOT:
        return nxp_snapshot_take(NXP_END_SNAPSHOT, NULL);
    default:
        return nxp_capture_flush();
    }
}

/* Each module that loads tries for the window again. */
static void miss_window(DWORD error)
{
    if (atomic_exchange(&nxp_control_state->window_missed, true))
        return;
    if (error == ERROR_CLASS_ALREADY_EXISTS)
        nxp_say("warning: modules built with another release of nxprof have the control window, so "
                "its commands reach only them; build every module with one release");
    else
        nxp_say("warning: cannot make the control window, so only nxprof.h can start and stop "
                "captures; NEXUS_PROFILE_WINDOW=off silences this");
}

LRESULT nxp_command_obey(nxp_command command, WPARAM parameter)
{
    LRESULT reply = NXP_REPLY_BUSY;

    if (command == NXP_COMMAND_STATUS)
        return status(parameter);
    if (command == NXP_COMMAND_NO_WINDOW) {
        miss_window((DWORD)parameter);
        return 0;
    }
    if (command == NXP_COMMAND_STOP) {
        nxp_hook_state->gate = 0;
        nxp_writer_wake(); /* the writer ends the capture if this wait times out */
    }
    nxp_visit visit = nxp_visit_begin();
    if (nxp_lock_acquire(LOCK_WAIT_MS)) {
        reply = carry_out(command);
        nxp_lock_release();
    }
    nxp_visit_end(&visit);
    return reply;
}
