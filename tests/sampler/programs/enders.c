/* Runs itself N times. Each child ends in its own way at a moment when the sampler holds one of its
 * threads. Prints the exit code of each, or that it hung. */
#include "suspension.h"

#include <stdio.h>
#include <stdlib.h>

enum { WAYS = 5, CODE = 40, PATIENCE_MS = 60000 };

static volatile LONG is_over;

static DWORD WINAPI spin(void *unused)
{
    (void)unused;
    while (!is_over)
        continue;
    return CODE;
}

static void end_during_a_hold(int way)
{
    HANDLE spinner = CreateThread(NULL, 0, spin, NULL, 0, NULL);

    while (suspensions_of(spinner) < 1)
        continue;
    if (way == 0)
        exit(CODE);
    if (way == 1)
        TerminateProcess(GetCurrentProcess(), CODE);
    if (way == 2)
        *(volatile int *)(size_t)is_over = 1;
    if (way == 3)
        TerminateThread(spinner, CODE);
    is_over = TRUE;
    WaitForSingleObject(spinner, INFINITE);
    ExitProcess(CODE);
}

int main(int argc, char **argv)
{
    int number = (int)strtol(argv[argc - 1], NULL, 10);

    if (argc > 2)
        end_during_a_hold(number);
    for (int i = 0; i < number; i++) {
        STARTUPINFOA startup = {.cb = sizeof startup};
        PROCESS_INFORMATION child;
        DWORD code = 0;
        char line[32];

        snprintf(line, sizeof line, "child way %d", i % WAYS);
        if (!CreateProcessA(argv[0], line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &child))
            return 1;
        if (WaitForSingleObject(child.hProcess, PATIENCE_MS) != WAIT_OBJECT_0) {
            TerminateProcess(child.hProcess, 1);
            puts("hung");
            return 1;
        }
        GetExitCodeProcess(child.hProcess, &code);
        printf("%lx\n", code);
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    return 0;
}
