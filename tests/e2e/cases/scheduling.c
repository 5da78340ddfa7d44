/* Stands in for Windows 11's throttling of processes whose windows are all hidden. */
#include "case_imports.h"

enum { EXEMPT = 5, OWN_CHOICE = 1 };

static volatile ULONG control;
static LONG changes;

/* `state` is a PROCESS_POWER_THROTTLING_STATE. */
HIDDEN static BOOL WINAPI get_state(HANDLE process, int kind, ULONG *state, DWORD size)
{
    state[1] = control;
    state[2] = 0;
    return process == GetCurrentProcess() && kind == 4 && size == 12 && state[0] == 1;
}

HIDDEN static BOOL WINAPI set_state(HANDLE process, int kind, const ULONG *state, DWORD size)
{
    REQUIRE(process == GetCurrentProcess() && kind == 4 && size == 12 && state[0] == 1 &&
            state[2] == 0);
    control = state[1];
    count_up(&changes);
    return TRUE;
}

static FARPROC(WINAPI *real_find)(HMODULE, const char *);

HIDDEN static void *WINAPI find(HMODULE module, const char *name)
{
    if (strcmp(name, "GetProcessInformation") == 0)
        return (void *)get_state;
    return strcmp(name, "SetProcessInformation") == 0 ? (void *)set_state
                                                      : (void *)real_find(module, name);
}

HIDDEN static void patch_imports(void)
{
    control = GetEnvironmentVariableA("CHOSEN", NULL, 0) ? OWN_CHOICE : 0;
    real_find = REAL(GetProcAddress);
    PATCH(GetProcAddress, find);
}

int main(int argc, char **argv)
{
    if (RUN_IS("chosen") || RUN_IS("no_window")) {
        REQUIRE(changes == 0);
        return 0;
    }
    REQUIRE_PROFILED(control == EXEMPT && changes == 1);
    HWND window = CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    /* Windows does this itself when a window is shown. */
    NotifyWinEvent(EVENT_OBJECT_SHOW, window, OBJID_WINDOW, CHILDID_SELF);
#ifdef NXP_PROFILE
    await_count(&changes, 2);
#endif
    REQUIRE(control == 0);
    return 0;
}
