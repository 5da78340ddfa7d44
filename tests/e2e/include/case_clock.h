/* Lets a program move the runtime's clock, where NEXUS_PROFILE_CLOCK is qpc.
 *
 * A call can then take longer than any test may run, so no slow machine brings another call near
 * it. patch_imports() must call patch_clock(). */
#ifndef CASE_CLOCK_H
#define CASE_CLOCK_H

#include "case_imports.h"

static volatile LONGLONG clock_offset = 1LL << 40;
/* Found once: a look-up takes the loader lock, which the writer must never need. */
static BOOL(WINAPI *read_real_clock)(LARGE_INTEGER *time);

HIDDEN static BOOL WINAPI read_moved_clock(LARGE_INTEGER *time)
{
    BOOL ok = read_real_clock(time);

    time->QuadPart += clock_offset;
    return ok;
}

HIDDEN static void patch_clock(void)
{
    read_real_clock = REAL(QueryPerformanceCounter);
    PATCH(QueryPerformanceCounter, read_moved_clock);
}

HIDDEN static void move_clock(LONGLONG seconds)
{
    LARGE_INTEGER frequency;

    QueryPerformanceFrequency(&frequency);
    clock_offset = clock_offset + frequency.QuadPart * seconds;
}

#endif
