/* This code is copied, so it may refer to nothing outside its section: no import, constant or
 * global, and no call that is not inlined. A test checks the object file for that. */
#include "host/resident.h"

#define RESIDENT __attribute__((section(".nxcode$a"), noinline))

nxp_resident *nxp_resident_in_place;

__asm__(".section .nxcode$a, \"xr\"\n"
        ".p2align 4\n"
        ".globl nxp_resident_begin\n"
        "nxp_resident_begin:\n"
        ".quad nxp_resident_in_place\n"
        ".section .nxcode$z, \"xr\"\n"
        ".globl nxp_resident_end\n"
        "nxp_resident_end:\n"
        "int3\n"
#ifdef NXP_MINGW_ABI
        ".section .drectve, \"yn\"\n"
        ".ascii \" -exclude-symbols:nxp_resident_begin,nxp_resident_end\"\n"
#endif
        ".text\n");

NXP_INLINE nxp_resident *find_resident(void)
{
    nxp_resident **pointer = NULL;

    __asm__("movq nxp_resident_begin(%%rip), %0" : "=r"(pointer));
    return *pointer;
}

NXP_INLINE bool may_end(nxp_own_thread *thread)
{
    nxp_life leaving = NXP_LIFE_LEAVING;

    return atomic_compare_exchange_strong(&thread->life, &leaving, NXP_LIFE_NONE);
}

RESIDENT DWORD WINAPI nxp_resident_writer(void *resident)
{
    nxp_resident *r = resident;

    for (DWORD woken_by = WAIT_TIMEOUT; !may_end(&r->writer);) {
        r->kernel.AcquireSRWLockShared(&r->guard);
        /* Without a host the wait is short, because an ended witness would end it at once. */
        bool hosted = r->serve != NULL;
        DWORD sleep_ms = hosted ? r->serve(woken_by == WAIT_OBJECT_0 + 1) : 10;
        r->kernel.ReleaseSRWLockShared(&r->guard);
        woken_by = r->kernel.WaitForMultipleObjects(hosted && r->waits[1] ? 2 : 1, r->waits, FALSE,
                                                    sleep_ms);
    }
    return r->exit_code;
}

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

RESIDENT DWORD WINAPI nxp_resident_window(void *resident)
{
    nxp_resident *r = resident;
    HINSTANCE instance = r->window_class.hInstance;

    while (!may_end(&r->window)) {
        bool registered = load_user32(r) && r->user.RegisterClassW(&r->window_class);
        HWND window = registered ? r->user.CreateWindowExW(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE,
                                                           r->class_name, r->title, WS_POPUP, 0, 0,
                                                           0, 0, NULL, NULL, instance, NULL)
                                 : NULL;

        if (!window)
            call_host(r, NXP_COMMAND_NO_WINDOW, 0);
        r->kernel.SetEvent(r->window_tried);
        if (window) {
            pump(r);
            r->user.DestroyWindow(window);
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

/* It must not wait for the guard, which the faulting thread itself may hold. */
RESIDENT LONG CALLBACK nxp_resident_handler(EXCEPTION_POINTERS *pointers)
{
    nxp_resident *r = find_resident();

    if (r->kernel.TryAcquireSRWLockShared(&r->guard)) {
        if (r->notice)
            r->notice(pointers);
        r->kernel.ReleaseSRWLockShared(&r->guard);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

NXP_INLINE bool is_for_own_thread(const nxp_resident *r, DWORD reason)
{
    DWORD id = r->kernel.GetCurrentThreadId();

    return (reason == DLL_THREAD_ATTACH || reason == DLL_THREAD_DETACH) &&
           (id == r->writer.id || id == r->writer.former_id || id == r->window.id ||
            id == r->window.former_id);
}

NXP_INLINE const nxp_shielded *find_shielded(const nxp_resident *r, const void *image)
{
    const nxp_shielded *shielded = r->shielded;

    while (shielded->image != image)
        shielded++;
    return shielded;
}

RESIDENT BOOL WINAPI nxp_resident_entry(void *image, DWORD reason, void *reserved)
{
    const nxp_resident *r = find_resident();
    nxp_entry_point entry = find_shielded(r, image)->entry;

    return !entry || is_for_own_thread(r, reason) ? TRUE : entry(image, reason, reserved);
}

RESIDENT static void pass_on(void *image, DWORD reason, void *reserved, size_t place)
{
    const nxp_resident *r = find_resident();

    if (!is_for_own_thread(r, reason))
        find_shielded(r, image)->callbacks[place](image, reason, reserved);
}

#define DEFINE_CALLBACK(place)                                                                     \
    RESIDENT void NTAPI nxp_resident_callback_##place(void *image, DWORD reason, void *reserved)   \
    {                                                                                              \
        pass_on(image, reason, reserved, place);                                                   \
    }
NXP_CALLBACK_PLACES(DEFINE_CALLBACK)
