/* What a sampler meets only on Windows: the system's guarded calls, and suspension by an object. */
#include "cases.h"

#include <stdlib.h>

__attribute__((no_instrument_function)) static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static ULONGLONG processor_ms(void)
{
    FILETIME unused, user = {0};

    GetThreadTimes(GetCurrentThread(), &unused, &unused, &unused, &user);
    return user.dwLowDateTime / 10000;
}

/* The system's C library calls `compare` through the dispatch code of Control Flow Guard, which
 * Windows 11 24H2 keeps just after that DLL. */
KEPT int calls_back(void)
{
    static int numbers[100000];

    while (processor_ms() < 1500) {
        for (size_t i = 0; i < ARRAYSIZE(numbers); i++)
            numbers[i] = (int)(i * 7919 % 65521);
        qsort(numbers, ARRAYSIZE(numbers), sizeof *numbers, compare);
    }
    return 0;
}

int spins_forever(void)
{
    for (;;)
        TOUCH();
}

static void *from_ntdll(const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name);
}

static BOOL is_held(HANDLE thread)
{
    DWORD count = SuspendThread(thread);

    require(count != (DWORD)-1 && ResumeThread(thread) != (DWORD)-1, "reading a suspend count");
    return count > 0;
}

static void freeze_in_a_hold(HANDLE sampler, HANDLE thread)
{
    typedef LONG NTAPI changer(HANDLE process);
    changer *freeze = from_ntdll("NtSuspendProcess"), *thaw = from_ntdll("NtResumeProcess");

    for (;;) {
        require(WaitForSingleObject(sampler, 3) == WAIT_TIMEOUT, "sampling");
        require(freeze(sampler) >= 0, "freezing the sampler");
        Sleep(1); /* a suspension takes effect a moment later */
        if (is_held(thread))
            return;
        thaw(sampler);
    }
}

/* Takes a suspended process, which cannot then outlive this one, and nor can its children. */
static HANDLE start_in_job(const PROCESS_INFORMATION *process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);

    require(job &&
                SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits,
                                        sizeof limits) &&
                AssignProcessToJobObject(job, process->hProcess) &&
                ResumeThread(process->hThread) != (DWORD)-1,
            "starting a process in a job");
    return job;
}

/* A killed sampler leaves a file that is cut anywhere, and the import is not to find it. */
static void delete_samples(void)
{
    WIN32_FIND_DATAW file;
    HANDLE search = FindFirstFileW(L"*.nxsample", &file);

    for (BOOL more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &file))
        DeleteFileW(file.cFileName);
    FindClose(search);
}

/* Windows 11 ends the hold itself, so there the guardian is killed too. */
int kills_sampler(void)
{
    PROCESS_INFORMATION subject =
        start_program(L"lib\\nxprof\\selftest\\plain.exe", L"spins_forever", CREATE_SUSPENDED);
    HANDLE subject_job = start_in_job(&subject);
    PROCESS_INFORMATION sampler = start_nxctl(L"sample", subject.dwProcessId, CREATE_SUSPENDED);
    HANDLE sampler_job = start_in_job(&sampler);

    freeze_in_a_hold(sampler.hProcess, subject.hThread);
    if (from_ntdll("NtCreateThreadStateChange"))
        TerminateJobObject(sampler_job, 1);
    else
        TerminateProcess(sampler.hProcess, 1);
    WaitForSingleObject(sampler.hProcess, INFINITE);
    for (int waited_ms = 0; is_held(subject.hThread); waited_ms += 10) {
        require(waited_ms < 20000, "ending the hold of a killed sampler");
        Sleep(10);
    }
    TerminateJobObject(subject_job, 0);
    WaitForSingleObject(subject.hProcess, INFINITE);
    delete_samples();
    work(10);
    return 0;
}
