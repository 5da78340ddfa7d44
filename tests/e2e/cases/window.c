/* The control window under repetition, stray messages and a stalled disk. */
#include "case_imports.h"

#define START "NexusFPCProfiler.Start"
#define STOP "NexusFPCProfiler.Stop"

static volatile BOOL disk_is_stalled, writer_is_stuck, finished;

LEAF(while_active)
LEAF(while_paused)
LEAF(leaf)

HIDDEN static BOOL WINAPI write_file(HANDLE file, const void *data, DWORD size, DWORD *written,
                                     OVERLAPPED *overlapped)
{
    while (disk_is_stalled) {
        writer_is_stuck = TRUE;
        Sleep(1);
    }
    return REAL(WriteFile)(file, data, size, written, overlapped);
}

HIDDEN static void patch_imports(void)
{
    PATCH(WriteFile, write_file);
}

KEPT static void job(void)
{
    REPEAT (10)
        leaf();
}

HIDDEN static DWORD WINAPI busy(void *unused)
{
    (void)unused;
    while (!finished) {
        REPEAT (20)
            job();
        SwitchToThread();
    }
    return 0;
}

HIDDEN static void interval(void)
{
    while_paused();
    REQUIRE_PROFILED(send_control(START) == 1);
    while_active();
    REQUIRE_PROFILED(send_control(STOP) == 1);
    while_paused();
}

HIDDEN static void cycles(void)
{
    HANDLE first = start_thread(busy, NULL), second = start_thread(busy, NULL);

    REPEAT (1000)
        interval();
    finished = TRUE;
    join_thread(first);
    join_thread(second);
}

HIDDEN static void repeated(void)
{
    REQUIRE_PROFILED(send_control(STOP) == 1 && send_control(START) == 1);
    while_active();
    interval();
    REQUIRE_PROFILED(send_control(STOP) == 1);
}

HIDDEN static void stray_messages(HWND window)
{
    SendMessageA(window, WM_CLOSE, 0, 0);
    SendMessageA(window, WM_SYSCOMMAND, SC_CLOSE, 0);
    SendMessageA(window, WM_SETTEXT, 0, (LPARAM) "another title");
    PostMessageA(window, WM_QUIT, 0, 0);
    PostMessageA(window, WM_DESTROY, 0, 0);
    /* Posted messages are taken in order, and this one has an effect to wait for. */
    PostMessageA(window, RegisterWindowMessageA(START), 0, 0);
    while (read_counters().captures == 0)
        Sleep(1);
    REQUIRE(send_control(STOP) == 1);
}

HIDDEN static void broadcast_during_stall(HWND window)
{
    DWORD_PTR reply;

    REQUIRE(send_control(START) == 1);
    disk_is_stalled = TRUE;
    while_active();
    while (!writer_is_stuck)
        Sleep(1);
    SendMessageA(HWND_BROADCAST, RegisterWindowMessageA("nxprof test broadcast"), 0, 0);
    REQUIRE(SendMessageTimeoutA(window, WM_NULL, 0, 0, SMTO_NORMAL, 20000, &reply));
    disk_is_stalled = FALSE;
    REQUIRE(send_control(STOP) == 1);
}

HIDDEN int main(int argc, char **argv)
{
    HWND window = find_control_window(NULL);

    if (!window) {
        REQUIRE_PROFILED(window);
        return 0;
    }
    REQUIRE(!IsWindowVisible(window));
    if (RUN_IS("cycles"))
        cycles();
    if (RUN_IS("repeated"))
        repeated();
    if (RUN_IS("stray_messages"))
        stray_messages(window);
    if (RUN_IS("broadcast"))
        broadcast_during_stall(window);
    interval();
    return 0;
}
