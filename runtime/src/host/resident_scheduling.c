/* Keeps the control window from changing how the program is scheduled.
 *
 * Windows 11 ignores the timer resolution of a process that has windows and shows none, and may run
 * it slowly. A process without windows is spared both. So while ours is the only one, the process
 * opts out of both, unless it has chosen for itself. Once it shows a window, the system decides. */
#include "host/resident_code.h"

enum { POWER_THROTTLING = 4, VERSION = 1, EXECUTION_SPEED = 1, IGNORE_TIMER_RESOLUTION = 4 };
enum { EXEMPTION = EXECUTION_SPEED | IGNORE_TIMER_RESOLUTION };

/* PROCESS_POWER_THROTTLING_STATE. A bit that is in `control` and not in `state` is opted out of. */
typedef struct throttling {
    ULONG version;
    ULONG control;
    ULONG state;
} throttling;

/* Fails before Windows 11, which is the first to tell the state, and if it is not `from`. */
NXP_INLINE bool change(const nxp_resident *r, ULONG from, ULONG to)
{
    HANDLE process = r->kernel.GetCurrentProcess();
    volatile throttling now; /* so that it is filled by stores, and not from a constant */

    now.version = VERSION;
    now.control = 0;
    now.state = 0;
    if (!r->scheduling.get(process, POWER_THROTTLING, (void *)&now, sizeof now) ||
        now.control != from || now.state != 0)
        return false;
    now.control = to;
    return r->scheduling.set(process, POWER_THROTTLING, (void *)&now, sizeof now);
}

RESIDENT void nxp_resident_end_exemption(nxp_resident *r)
{
    if (!r->scheduling.watch)
        return;
    r->user.UnhookWinEvent(r->scheduling.watch);
    r->scheduling.watch = NULL;
    if (r->scheduling.exempt)
        change(r, EXEMPTION, 0);
    r->scheduling.exempt = false;
}

RESIDENT static void CALLBACK on_show(HWINEVENTHOOK hook, DWORD event, HWND window, LONG object,
                                      LONG child, DWORD thread_id, DWORD time)
{
    (void)hook, (void)event, (void)window, (void)child, (void)thread_id, (void)time;
    if (object == OBJID_WINDOW)
        nxp_resident_end_exemption(find_resident());
}

RESIDENT static BOOL CALLBACK look_for_shown(HWND window, LPARAM found)
{
    const nxp_resident *r = find_resident();
    DWORD process_id = 0;

    r->user.GetWindowThreadProcessId(window, &process_id);
    *(bool *)found |=
        process_id == r->kernel.GetCurrentProcessId() && r->user.IsWindowVisible(window);
    return TRUE;
}

RESIDENT void nxp_resident_exempt(nxp_resident *r)
{
    bool shown = false;

    if (!r->scheduling.get || !r->scheduling.set)
        return;
    r->scheduling.watch = r->user.SetWinEventHook(EVENT_OBJECT_SHOW, EVENT_OBJECT_SHOW, NULL,
                                                  on_show, r->kernel.GetCurrentProcessId(), 0,
                                                  WINEVENT_OUTOFCONTEXT | WINEVENT_SKIPOWNTHREAD);
    r->user.EnumWindows(look_for_shown, (LPARAM)&shown);
    r->scheduling.exempt = r->scheduling.watch && !shown && change(r, 0, EXEMPTION);
    if (!r->scheduling.exempt)
        nxp_resident_end_exemption(r);
}
