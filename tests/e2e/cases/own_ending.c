/* Ends itself or another process in the ways of crash reporters and test runners. */
#include "case_win32.h"

#include <stdlib.h>

static int *volatile nowhere;
static const char *way;

/* A name that Microsoft's C library has too. */
LEAF(terminate)

KEPT static void culprit(void)
{
    *nowhere = 1;
}

HIDDEN static LONG CALLBACK carry_on(EXCEPTION_POINTERS *pointers)
{
    if (pointers->ExceptionRecord->ExceptionCode != EXCEPTION_INT_DIVIDE_BY_ZERO)
        return EXCEPTION_CONTINUE_SEARCH;
    return EXCEPTION_CONTINUE_EXECUTION;
}

/* The handler is added last, so that the runtime's sees the exception. */
HIDDEN static void survive_an_exception(void)
{
    void *handler = AddVectoredExceptionHandler(0, carry_on);

    RaiseException(EXCEPTION_INT_DIVIDE_BY_ZERO, 0, 0, NULL);
    RemoveVectoredExceptionHandler(handler);
}

KEPT static LONG WINAPI report(EXCEPTION_POINTERS *unused)
{
    (void)unused;
    survive_an_exception();
    if (strcmp(way, "abort") == 0)
        abort();
    if (strcmp(way, "exit") == 0)
        ExitProcess(0);
    return TerminateProcess(OpenProcess(PROCESS_ALL_ACCESS, FALSE, GetCurrentProcessId()), 9);
}

KEPT static void end_a_child(void)
{
    char line[] = "cmd.exe";
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION child;

    REQUIRE(CreateProcessA(NULL, line, NULL, NULL, FALSE, CREATE_SUSPENDED, NULL, NULL, &start,
                           &child));
    REQUIRE(TerminateProcess(child.hProcess, 1));
}

/* The run's name is a way, after the mode and an underscore. */
int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    for (way = argv[1]; *way++ != '_';) {
    }
    terminate();
    if (strcmp(way, "child") == 0) {
        end_a_child();
        return 0;
    }
    if (strcmp(way, "survived") == 0) {
        survive_an_exception();
        return 0;
    }
    if (strcmp(way, "quick") == 0)
        TerminateProcess(GetCurrentProcess(), 0);
    SetUnhandledExceptionFilter(report);
    culprit();
    return 1;
}
