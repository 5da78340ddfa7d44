/* Plays a sampler's part in the beacon: waits inside a call, and says that it was held meanwhile.
 */
#include "case_win32.h"

#include "../../../runtime/include/nxp_beacon.h"
#include "../../../runtime/include/nxp_control.h"

static nxp_beacon *beacon;

LEAF(leaf)

HIDDEN static void open_beacon(void)
{
    char name[64];

    wsprintfA(name, NXP_BEACON_PREFIX "%lu", GetCurrentProcessId());
    HANDLE section =
        CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof *beacon, name);
    beacon = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, sizeof *beacon);
    REQUIRE(beacon);
}

/* The hold that is told begins `early` ticks before the wait. */
HIDDEN static void hold(DWORD thread_id, unsigned long long early)
{
    nxp_hold *next = &beacon->holds[beacon->hold_count % NXP_BEACON_HOLDS];

    next->system_thread_id = thread_id;
    next->start = __builtin_ia32_rdtsc() - early;
    Sleep(50);
    next->end = __builtin_ia32_rdtsc();
    beacon->hold_count++;
}

KEPT static void held(void)
{
    hold(GetCurrentThreadId(), 0);
    hold(GetCurrentThreadId(), 0);
    leaf();
    hold(GetCurrentThreadId(), 1000000);
    TOUCH();
}

KEPT static void beside_a_held_thread(void)
{
    hold(GetCurrentThreadId() + 4, 0);
    TOUCH();
}

HIDDEN int main(int argc, char **argv)
{
    open_beacon();
    REQUIRE_PROFILED(beacon->status == NXP_STATUS_ACTIVE && beacon->capture == 1);
    REQUIRE_PROFILED(beacon->own_threads[0] && beacon->own_threads[1] && !beacon->own_threads[2]);
    nxp_mark("before");
    held();
    nxp_mark("after");
    beside_a_held_thread();
    REQUIRE_PROFILED(!RUN_IS("flight") || (nxp_snapshot() && beacon->snapshots == 1));
    nxp_stop();
    REQUIRE_PROFILED(beacon->status == NXP_STATUS_PAUSED);
    return 0;
}
