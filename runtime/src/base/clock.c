#include "base/clock.h"

#include "base/state.h"

#include <cpuid.h>

static uint64_t read_qpc(void)
{
    LARGE_INTEGER count = {0};

    QueryPerformanceCounter(&count);
    return (uint64_t)count.QuadPart;
}

static bool tsc_is_invariant(void)
{
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;

    return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1U << 8);
}

void nxp_clock_init(void)
{
    nxp_clock *clock = &nxp_base_state->clock;
    nxp_clock_choice choice = nxp_base_state->settings.clock;
    bool tsc =
        choice == NXP_CLOCK_CHOICE_AUTO ? tsc_is_invariant() : choice == NXP_CLOCK_CHOICE_TSC;
    LARGE_INTEGER frequency = {0};

    QueryPerformanceFrequency(&frequency);
    clock->qpc_frequency = (uint64_t)frequency.QuadPart;
    clock->kind = tsc ? NXP_CLOCK_TSC : NXP_CLOCK_QPC;
    clock->first = nxp_clock_pair();
}

void nxp_clock_calibrate(void)
{
    nxp_clock *clock = &nxp_base_state->clock;
    nxp_clock_record now;

    if (clock->kind == NXP_CLOCK_QPC) {
        clock->frequency = clock->qpc_frequency;
        return;
    }
    do {
        now = nxp_clock_pair();
        if (now.time < clock->first.time || now.qpc < clock->first.qpc)
            clock->first = now; /* hibernation resets the TSC */
    } while (now.qpc - clock->first.qpc <= clock->qpc_frequency / 1000);
    clock->frequency =
        nxp_scale(now.time - clock->first.time, clock->qpc_frequency, now.qpc - clock->first.qpc);
}

uint64_t nxp_clock_ms(void)
{
    return nxp_scale(read_qpc(), 1000, nxp_base_state->clock.qpc_frequency);
}

static uint64_t number_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

uint64_t nxp_clock_utc(void)
{
    FILETIME utc = {0};

    GetSystemTimePreciseAsFileTime(&utc);
    return number_of(utc);
}

uint64_t nxp_clock_process_creation(void)
{
    FILETIME creation = {0};
    FILETIME others[3];

    GetProcessTimes(GetCurrentProcess(), &creation, &others[0], &others[1], &others[2]);
    return number_of(creation);
}

uint64_t nxp_clock_now(void)
{
    return nxp_base_state->clock.kind == NXP_CLOCK_TSC ? __builtin_ia32_rdtsc() : read_qpc();
}

/* Takes the tightest of a few tries, because the thread can be interrupted in any one. */
nxp_clock_record nxp_clock_pair(void)
{
    nxp_clock_record pair = {0};
    uint64_t tightest = UINT64_MAX;

    if (nxp_base_state->clock.kind == NXP_CLOCK_QPC) {
        pair.time = pair.qpc = read_qpc();
        return pair;
    }
    for (int attempt = 0; attempt < 8; attempt++) {
        __builtin_ia32_lfence();
        uint64_t before = __builtin_ia32_rdtsc();
        uint64_t qpc = read_qpc();
        __builtin_ia32_lfence();
        uint64_t width = __builtin_ia32_rdtsc() - before;

        if (width < tightest) {
            tightest = width;
            pair = (nxp_clock_record){.time = before + width / 2, .qpc = qpc};
        }
    }
    return pair;
}

uint64_t nxp_clock_ticks_of_ns(uint64_t ns)
{
    return nxp_scale(ns, nxp_base_state->clock.frequency, 1000000000);
}

uint64_t nxp_clock_ns_of_ticks(uint64_t ticks)
{
    return nxp_scale(ticks, 1000000000, nxp_base_state->clock.frequency);
}
