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
PROCESS_INFORMATION start_program(const wchar_t *program, const wchar_t *arguments, DWORD flags)
{
    static wchar_t path[32768];
    wchar_t line[128];
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    char what[64];

    require(GetModuleFileNameW(NULL, path, ARRAYSIZE(path) - 64) != 0, "finding this program");
    for (int i = 0; i < 4 && wcsrchr(path, L'\\'); i++)
        *wcsrchr(path, L'\\') = L'\0';
    lstrcatW(lstrcatW(path, L"\\"), program);
    program = wcsrchr(path, L'\\') + 1;
    swprintf(line, ARRAYSIZE(line), L"%ls %ls", program, arguments);
    snprintf(what, sizeof what, "starting %ls", program);
    require(CreateProcessW(path, line, NULL, NULL, TRUE, flags, NULL, NULL, &start, &child), what);
    return child;
}

PROCESS_INFORMATION start_nxctl(const wchar_t *verb, DWORD process_id, DWORD flags)
{
    wchar_t arguments[64];

    swprintf(arguments, ARRAYSIZE(arguments), L"%ls %lu", verb, process_id);
    return start_program(L"bin\\nxctl.exe", arguments, flags);
}

static void nxctl(const wchar_t *verb)
{
    PROCESS_INFORMATION child = start_nxctl(verb, GetCurrentProcessId(), 0);
    DWORD exit_code = 1;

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

int waits_for_nxctl(void)
{
    require(!GetModuleHandleW(L"user32.dll"), "keeping user32 out until a command comes");
    work(10);
    nxctl(L"stop");
    work(100);
    return 0;
}
