/* Start, Stop and snapshots. Each case captures only its batch of ten calls. */
#include "cases.h"

#include <nxprof.h>
#include <stdio.h>
#include <wchar.h>

int uses_api(void)
{
    work(1);
    require(nxp_start(), "nxp_start");
    work(10);
    require(nxp_stop(), "nxp_stop");
    work(100);
    return 0;
}

/* This program is in lib/nxprof/selftest. */
static void nxctl(const wchar_t *verb)
{
    static wchar_t path[32768];
    wchar_t line[64];
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD exit_code = 1;

    require(GetModuleFileNameW(NULL, path, ARRAYSIZE(path) - 32) != 0, "finding this program");
    for (int i = 0; i < 4 && wcsrchr(path, L'\\'); i++)
        *wcsrchr(path, L'\\') = L'\0';
    lstrcatW(path, L"\\bin\\nxctl.exe");
    swprintf(line, ARRAYSIZE(line), L"nxctl %ls %lu", verb, GetCurrentProcessId());
    require(CreateProcessW(path, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child),
            "starting nxctl.exe");
    WaitForSingleObject(child.hProcess, INFINITE);
    require(GetExitCodeProcess(child.hProcess, &exit_code) && exit_code == 0, "nxctl");
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
}

int obeys_nxctl(void)
{
    work(1);
    nxctl(L"start");
    work(10);
    nxctl(L"stop");
    work(100);
    return 0;
}

int snapshot(void)
{
    work(10);
    nxctl(L"snapshot");
    work(100);
    return 0;
}
