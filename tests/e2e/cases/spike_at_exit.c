/* Exits while the writer is in the middle of a slow call's snapshot. */
#include "case_imports.h"

static DWORD main_thread;
static LONG writes;

KEPT static void update(void)
{
    Sleep(20);
    TOUCH();
}

HIDDEN static BOOL WINAPI write_file(HANDLE file, const void *data, DWORD size, DWORD *written,
                                     OVERLAPPED *overlapped)
{
    if (GetCurrentThreadId() != main_thread) {
        count_up(&writes);
        Sleep(INFINITE);
    }
    return REAL(WriteFile)(file, data, size, written, overlapped);
}

HIDDEN static void patch_imports(void)
{
    main_thread = GetCurrentThreadId();
    PATCH(WriteFile, write_file);
}

HIDDEN int main(void)
{
    update();
#ifdef NXP_PROFILE
    await_count(&writes, 1);
#endif
    return 0;
}
