/* The bottom of the runtime's two threads, with the window; and what the system calls back.
 *
 * FreeLibrary runs under the loader lock, which a thread needs in order to start, to end, and
 * inside many window functions. So a DLL can never wait for these threads to leave its code.
 * Instead a DLL runs this code from a copy that belongs to no module, and the threads enter the
 * host module only for short calls that need no loader lock, under `guard`. So does the handler,
 * because RemoveVectoredExceptionHandler does not wait for calls that are under way. */
#ifndef NXP_RESIDENT_H
#define NXP_RESIDENT_H

#include "control/command.h"
#include "modules/module.h"

/* A module that loads while a thread is leaving takes it back. */
typedef enum nxp_life { NXP_LIFE_NONE, NXP_LIFE_WANTED, NXP_LIFE_LEAVING } nxp_life;

typedef struct nxp_own_thread {
    _Atomic nxp_life life;
    HANDLE handle;
    DWORD id;
    /* The thread before it, which may still be ending. An open handle keeps an id from reuse. */
    HANDLE former_handle;
    DWORD former_id;
} nxp_own_thread;

#define NXP_CALLBACK_PLACES(X)                                                                     \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
enum { NXP_SHIELDED_CALLBACKS = 16, NXP_SHIELDED_IMAGES = 512 };

typedef BOOL(WINAPI *nxp_entry_point)(void *image, DWORD reason, void *reserved);

/* What the loader would call in an image, had shield.h not put resident functions in its way. */
typedef struct nxp_shielded {
    const void *image; /* NULL in a free one */
    nxp_entry_point entry;
    PIMAGE_TLS_CALLBACK callbacks[NXP_SHIELDED_CALLBACKS];
} nxp_shielded;

/* Every module in the list is the start of one of these. If the loader reports the unloading of
 * `leaves_with` while the module is still there, it missed its own notice, and leaves then. */
typedef struct nxp_member {
    nxp_module module;
    const void *leaves_with;
    void (*leave)(void);
} nxp_member;

/* LDR_DLL_NOTIFICATION_DATA, which Microsoft documents but no header declares. */
typedef struct nxp_library_notice {
    ULONG flags;
    const void *full_name;
    const void *base_name;
    void *base;
} nxp_library_notice;

#define NXP_KERNEL_FUNCTIONS(X)                                                                    \
    X(AcquireSRWLockShared)                                                                        \
    X(TryAcquireSRWLockShared)                                                                     \
    X(ReleaseSRWLockShared)                                                                        \
    X(WaitForMultipleObjects)                                                                      \
    X(GetTickCount64)                                                                              \
    X(GetCurrentThreadId)                                                                          \
    X(GetCurrentProcess)                                                                           \
    X(GetCurrentProcessId)                                                                         \
    X(GetLastError)                                                                                \
    X(SetEvent)                                                                                    \
    X(LoadLibraryExW)                                                                              \
    X(GetProcAddress)

#define NXP_USER_FUNCTIONS(X)                                                                      \
    X(RegisterWindowMessageW)                                                                      \
    X(RegisterClassW)                                                                              \
    X(UnregisterClassW)                                                                            \
    X(CreateWindowExW)                                                                             \
    X(DestroyWindow)                                                                               \
    X(DefWindowProcW)                                                                              \
    X(MsgWaitForMultipleObjects)                                                                   \
    X(PeekMessageW)                                                                                \
    X(DispatchMessageW)                                                                            \
    X(EnumWindows)                                                                                 \
    X(GetWindowThreadProcessId)                                                                    \
    X(IsWindowVisible)                                                                             \
    X(SetWinEventHook)                                                                             \
    X(UnhookWinEvent)

#define NXP_FUNCTION_FIELD(name) __typeof__(name) *(name);

/* Everything that the resident code uses, down to its strings. */
typedef struct nxp_resident {
    struct nxp_resident *self;
    uint8_t *code; /* NULL until it is in place */
    SRWLOCK guard; /* shared around a call into the host, exclusive while the host changes */
    DWORD (*serve)(bool witness_ended);
    LRESULT (*obey)(nxp_command command, WPARAM parameter);
    void (*notice)(const EXCEPTION_POINTERS *pointers, bool unhandled);
    nxp_module *const *first_module;               /* the list changes only under the loader lock */
    void (*library)(bool is_loading, void *image); /* likewise; NULL unless imports are hooked */
    _Atomic bool has_filter;
    LPTOP_LEVEL_EXCEPTION_FILTER next_filter;

    DWORD exit_code; /* of the program's thread that was last seen to end */
    nxp_own_thread writer;
    HANDLE waits[2]; /* a copy of its wake-up event, and the witness of last_thread.h */

    nxp_own_thread window;
    HANDLE window_wake;
    HANDLE window_request; /* stays set once a controller has asked; NULL if none has to */
    HANDLE window_tried;
    WNDCLASSW window_class;
    UINT messages[NXP_MESSAGE_COUNT];
    wchar_t message_names[NXP_MESSAGE_COUNT][32];
    wchar_t class_name[32];
    wchar_t title[32];
    wchar_t user_library[16];
    char user_names[256];

    struct {
        /* GetProcessInformation and SetProcessInformation, or NULL. */
        BOOL(WINAPI *get)(HANDLE process, int kind, void *value, DWORD size);
        BOOL(WINAPI *set)(HANDLE process, int kind, void *value, DWORD size);
        HWINEVENTHOOK watch;
        bool exempt;
    } scheduling;

    struct {
        NXP_KERNEL_FUNCTIONS(NXP_FUNCTION_FIELD)
    } kernel;
    struct {
        NXP_USER_FUNCTIONS(NXP_FUNCTION_FIELD)
    } user;
    nxp_shielded shielded[NXP_SHIELDED_IMAGES]; /* under the loader lock */
} nxp_resident;

/* The code lies between these two. Its first word is the address of a pointer to nxp_resident. */
extern const uint8_t nxp_resident_begin[], nxp_resident_end[];
extern nxp_resident *nxp_resident_in_place;

DWORD WINAPI nxp_resident_writer(void *resident);
DWORD WINAPI nxp_resident_window(void *resident);
LRESULT CALLBACK nxp_resident_procedure(HWND window, UINT message, WPARAM first, LPARAM second);
LONG CALLBACK nxp_resident_handler(EXCEPTION_POINTERS *pointers);
LONG WINAPI nxp_resident_filter(EXCEPTION_POINTERS *pointers);
void CALLBACK nxp_resident_library(ULONG reason, const nxp_library_notice *notice, void *resident);
BOOL WINAPI nxp_resident_entry(void *image, DWORD reason, void *reserved);

#define NXP_DECLARE_CALLBACK(place)                                                                \
    void NTAPI nxp_resident_callback_##place(void *image, DWORD reason, void *reserved);
NXP_CALLBACK_PLACES(NXP_DECLARE_CALLBACK)

#endif
