/* A DLL whose start-up calls the program, which has not started yet. */
#include "case_win32.h"

__declspec(dllexport) HIDDEN void keep_loaded(void)
{
}

__attribute__((constructor)) HIDDEN static void start(void)
{
    ((void (*)(void))(void *)GetProcAddress(GetModuleHandleA(NULL), "enrol"))();
}
