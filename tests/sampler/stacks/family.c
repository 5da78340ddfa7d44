/* Starts a copy of itself. The first argument says how, and a child has a second. */
#include "enough.h"

#include <stdio.h>
#include <stdlib.h>

KEPT static void in_child(void)
{
    while (has_run_less_than(200))
        for (volatile int i = 0; i < 20000000; i++)
            continue;
}

static int be_child(const char *how, DWORD parent_id)
{
    HANDLE parent = OpenProcess(SYNCHRONIZE, FALSE, parent_id);

    if (parent && (!strcmp(how, "late") || !strcmp(how, "stays")))
        WaitForSingleObject(parent, INFINITE);
    while (!strcmp(how, "stays") && GetFileAttributesA("stay") != INVALID_FILE_ATTRIBUTES)
        Sleep(10);
    in_child();
    for (const char *setting = GetEnvironmentStringsA(); *setting; setting += strlen(setting) + 1)
        if (strstr(setting, "NEXUS_PROFILE"))
            return 7;
    return 0;
}

int main(int argc, char **argv)
{
    const char *how = argv[1];
    char self[MAX_PATH], command[3 * MAX_PATH];
    STARTUPINFOA startup = {sizeof startup};
    PROCESS_INFORMATION child;
    DWORD code = 0;

    if (argc > 2)
        return be_child(how, strtoul(argv[2], NULL, 10));
    GetModuleFileNameA(NULL, self, sizeof self);
    snprintf(command, sizeof command, "%s\"%s\" %s %lu", strcmp(how, "shell") ? "" : "cmd /c ",
             self, how, GetCurrentProcessId());
    if (!CreateProcessA(NULL, command, NULL, NULL, FALSE, DETACHED_PROCESS, "OWN=1\0", NULL,
                        &startup, &child))
        return 1;
    if (!strcmp(how, "direct") || !strcmp(how, "shell")) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &code);
    }
    return (int)code;
}
