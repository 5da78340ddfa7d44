/* Exits while another thread has made a trace file, and has not finished it. */
#include "case_imports.h"

static volatile DWORD asker_id;
static LONG stopped;
static int writes_left;
static BOOL stops_after_creating;

LEAF(leaf)

HIDDEN static void stop_here(void)
{
    count_up(&stopped);
    Sleep(INFINITE);
}

HIDDEN static HANDLE WINAPI create_file(const WCHAR *path, DWORD access, DWORD sharing,
                                        void *security, DWORD disposition, DWORD flags, void *like)
{
    HANDLE file = REAL(CreateFileW)(path, access, sharing, security, disposition, flags, like);

    if (GetCurrentThreadId() == asker_id && stops_after_creating)
        stop_here();
    return file;
}

HIDDEN static BOOL WINAPI write_file(HANDLE file, const void *data, DWORD size, DWORD *written,
                                     OVERLAPPED *overlapped)
{
    if (GetCurrentThreadId() == asker_id && writes_left-- == 0)
        stop_here();
    return REAL(WriteFile)(file, data, size, written, overlapped);
}

HIDDEN static void patch_imports(void)
{
    PATCH(CreateFileW, create_file);
    PATCH(WriteFile, write_file);
}

HIDDEN static DWORD WINAPI ask(void *restarts)
{
    if (restarts)
        nxp_stop();
    asker_id = GetCurrentThreadId();
    return restarts ? nxp_start() : nxp_snapshot();
}

HIDDEN int main(int argc, char **argv)
{
    REPEAT (1000)
        leaf();
    stops_after_creating = RUN_IS("start") || RUN_IS("kept_created");
    writes_left = 1;
    start_thread(ask, RUN_IS("start") ? &stopped : NULL);
#ifdef NXP_PROFILE
    await_count(&stopped, 1);
#endif
    return 0;
}
