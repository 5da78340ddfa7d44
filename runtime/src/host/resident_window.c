/* The control window and its thread. */
#include "host/resident_code.h"

NXP_INLINE LRESULT call_host(nxp_resident *r, nxp_command command, WPARAM parameter)
{
    r->kernel.AcquireSRWLockShared(&r->guard);
    LRESULT reply = r->obey ? r->obey(command, parameter) : NXP_REPLY_BUSY;
    r->kernel.ReleaseSRWLockShared(&r->guard);
    return reply;
}

/* While it waits for the writer, the window still answers other programs' broadcasts. */
NXP_INLINE LRESULT answer(nxp_resident *r, nxp_command command, WPARAM parameter)
{
    MSG ignored;

    for (uint64_t start = r->kernel.GetTickCount64();
         r->kernel.GetTickCount64() - start < NXP_COMMAND_WAIT_MS &&
         r->window.life == NXP_LIFE_WANTED;) {
        LRESULT reply = call_host(r, command, parameter);

        if (reply != NXP_REPLY_BUSY)
            return reply;
        r->user.MsgWaitForMultipleObjects(0, NULL, FALSE, 1, QS_SENDMESSAGE);
        r->user.PeekMessageW(&ignored, NULL, 0, 0, PM_NOREMOVE | PM_QS_SENDMESSAGE);
    }
    return 0;
}

RESIDENT LRESULT CALLBACK nxp_resident_procedure(HWND window, UINT message, WPARAM first,
                                                 LPARAM second)
{
    nxp_resident *r = find_resident();

    for (nxp_command command = 0; command < NXP_MESSAGE_COUNT; command++) {
        if (message == r->messages[command])
            return answer(r, command, first);
    }
    /* Controllers find the window by its title. */
    if (message == WM_CLOSE || message == WM_SETTEXT)
        return 0;
    return r->user.DefWindowProcW(window, message, first, second);
}

NXP_INLINE bool load_user32(nxp_resident *r)
{
    HMODULE library = r->kernel.LoadLibraryExW(r->user_library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    FARPROC *function = (FARPROC *)&r->user;

    for (const char *name = r->user_names; *name; name += nxp_length(name) + 1) {
        if (!library || !(*function++ = r->kernel.GetProcAddress(library, name)))
            return false;
    }
    for (int i = 0; i < NXP_MESSAGE_COUNT; i++) {
        if (!(r->messages[i] = r->user.RegisterWindowMessageW(r->message_names[i])))
            return false;
    }
    return true;
}

NXP_INLINE void pump(nxp_resident *r)
{
    MSG message;

    while (r->window.life == NXP_LIFE_WANTED) {
        while (r->user.PeekMessageW(&message, NULL, 0, 0, PM_REMOVE))
            r->user.DispatchMessageW(&message);
        if (r->user.MsgWaitForMultipleObjects(1, &r->window_wake, FALSE, INFINITE, QS_ALLINPUT) ==
            WAIT_FAILED)
            r->kernel.WaitForMultipleObjects(1, &r->window_wake, FALSE, 100);
    }
}

/* Returns false if the thread was woken for another reason. */
NXP_INLINE bool await_request(const nxp_resident *r)
{
    const HANDLE events[] = {r->window_wake, r->window_request};

    return !r->window_request ||
           r->kernel.WaitForMultipleObjects(2, events, FALSE, INFINITE) != WAIT_OBJECT_0;
}

RESIDENT DWORD WINAPI nxp_resident_window(void *resident)
{
    nxp_resident *r = resident;
    HINSTANCE instance = r->window_class.hInstance;

    while (!may_end(&r->window)) {
        if (!await_request(r))
            continue;
        bool registered = load_user32(r) && r->user.RegisterClassW(&r->window_class);
        HWND window = registered ? r->user.CreateWindowExW(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE,
                                                           r->class_name, r->title, WS_POPUP, 0, 0,
                                                           0, 0, NULL, NULL, instance, NULL)
                                 : NULL;

        if (!window)
            call_host(r, NXP_COMMAND_NO_WINDOW, r->kernel.GetLastError());
        else
            nxp_resident_exempt(r);
        r->kernel.SetEvent(r->window_tried);
        if (window) {
            pump(r);
            r->user.DestroyWindow(window);
            nxp_resident_end_exemption(r);
        }
        if (registered)
            r->user.UnregisterClassW(r->class_name, instance);
        if (!window) {
            r->window.life = NXP_LIFE_NONE;
            break;
        }
    }
    return r->exit_code;
}
