/* Does as many rounds of work as its argument says. With `wait`, it then makes a file `waiting` and
 * sleeps; with `handle`, it does so until its own handler has seen Ctrl+C. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static volatile BOOL asked_to_end;

__attribute__((noinline)) static void step(void)
{
    for (volatile int i = 0; i < 100000; i++) {
    }
}

static BOOL WINAPI on_control(DWORD event)
{
    return asked_to_end = event == CTRL_C_EVENT;
}

int main(int argc, char **argv)
{
    for (int left = atoi(argv[1]); left > 0; left--)
        step();
    if (argc < 3)
        return 0;
    if (strcmp(argv[2], "handle") == 0)
        SetConsoleCtrlHandler(on_control, TRUE);
    fclose(fopen("waiting", "w")); // NOLINT(clang-analyzer-unix.Stream)
    while (!asked_to_end)
        Sleep(10);
    return 0;
}
