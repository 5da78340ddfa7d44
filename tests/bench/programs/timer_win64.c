/* Times a workload from inside its process, up to the moment that its trace is closed. */
#define __USE_MINGW_ANSI_STDIO 0
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <nxprof.h>
#include <psapi.h>
#include <stdio.h>

int workload_main(int argc, char **argv);

NXP_NO_PROFILE static double wall_seconds(void)
{
    LARGE_INTEGER now, frequency;

    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

NXP_NO_PROFILE static double cpu_seconds(void)
{
    FILETIME created, ended, kernel, user;

    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return (((double)kernel.dwHighDateTime + user.dwHighDateTime) * 0x1p32 + kernel.dwLowDateTime +
            user.dwLowDateTime) /
           1e7;
}

NXP_NO_PROFILE int main(int argc, char **argv)
{
    PROCESS_MEMORY_COUNTERS memory;
    nxp_counters counters;
    double cpu_start = cpu_seconds(), start = wall_seconds();

    int status = workload_main(argc, argv);
    nxp_stop();
    double seconds = wall_seconds() - start, cpu = cpu_seconds() - cpu_start;

    nxp_get_counters(&counters);
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    fprintf(stderr, "timer: seconds=%f cpu_seconds=%f peak_bytes=%.0f image_base=%.0f", seconds,
            cpu, (double)memory.PeakWorkingSetSize, (double)(ULONG_PTR)GetModuleHandleW(NULL));
    fprintf(stderr, " lost_events=%.0f stall_seconds=%f process_seconds=%f\n",
            (double)counters.lost_events, (double)counters.stall_us / 1e6, cpu_start + cpu);
    return status;
}
