/* Runs the case that its argument names. */
#include "cases.h"

#include <stdio.h>
#include <string.h>

KEPT static void leaf(void)
{
    TOUCH();
}

KEPT void work(int calls)
{
    while (calls-- > 0)
        leaf();
}

void require(BOOL condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "error: %s failed (last error %lu)\n", what, GetLastError());
    ExitProcess(99);
}

int main(int argc, char **argv)
{
#define ROW(name) {#name, name},
    static const struct {
        const char *name;
        int (*run)(void);
    } cases[] = {SELFTEST_CASES(ROW)};

    /* Some cases crash, and nobody is there to close a dialog box. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    for (size_t i = 0; argc == 2 && i < ARRAYSIZE(cases); i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            return cases[i].run();
    fputs("error: this program is run by `nxprof selftest`\n", stderr);
    return 2;
}
