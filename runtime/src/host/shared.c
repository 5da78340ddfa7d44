#include "host/shared.h"

#include "base/beacon.h"
#include "base/clock.h"
#include "base/lock.h"
#include "base/settings.h"
#include "base/state.h"
#include "base/stream.h"
#include "base/text.h"
#include "control/state.h"
#include "drain/state.h"
#include "hook/state.h"
#include "host/state.h"
#include "imports/state.h"
#include "modules/state.h"
#include "observe/state.h"
#include "runtime_id.h"
#include "trace/state.h"
#include "unwind/state.h"
#include "waits/state.h"

#define LAYERS(X)                                                                                  \
    X(hook)                                                                                        \
    X(modules) X(imports) X(unwind) X(waits) X(observe) X(control) X(host) X(drain) X(trace) X(base)
#define PART(layer) _Alignas(64) struct nxp_##layer##_state layer;
#define POINT(layer) nxp_##layer##_state = &shared->layer;

typedef struct nxp_shared {
    LAYERS(PART)
} nxp_shared;

/* Modules meet at a named section that holds the state's address. The name holds NXP_RUNTIME_ID,
 * which the build makes from the runtime's sources, so modules meet only if they agree on every
 * layout and rule. It also holds the heap's random address, so that no other process can guess it
 * and make it first. */
static HANDLE open_meeting_place(void)
{
    uint64_t secret[] = {nxp_clock_process_creation(), (uintptr_t)GetProcessHeap()};
    char name[96];
    wchar_t wide_name[96];

    nxp_format(name, sizeof name, "Local\\nxprof-" NXP_RUNTIME_ID "-%lu-%llx",
               GetCurrentProcessId(), nxp_hash(0, secret, sizeof secret));
    nxp_widen(wide_name, NXP_LENGTH(wide_name), name);
    return CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(void *),
                              wide_name);
}

static void point_layers_at(nxp_shared *shared)
{
    LAYERS(POINT)
}

static nxp_shared *create(void)
{
    nxp_shared *shared =
        VirtualAlloc(NULL, sizeof *shared, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);

    if (!shared)
        return NULL;
    point_layers_at(shared);
    nxp_stream_remember();
    shared->base.memory.committed = sizeof *shared;
    shared->base.is_exiting = nxp_system_function(L"ntdll.dll", "RtlDllShutdownInProgress");
    shared->base.under_wine = nxp_system_function(L"ntdll.dll", "wine_get_version") != NULL;
    shared->trace.get_thread_description =
        nxp_system_function(L"kernelbase.dll", "GetThreadDescription");
    nxp_settings_read(&shared->base.settings, shared->base.scratch);
    nxp_clock_init();
    nxp_interrupt_init();
    shared->control.resume = !shared->base.settings.start_paused;
    if (nxp_lock_init() && nxp_beacon_open())
        return shared;
    VirtualFree(shared, 0, MEM_RELEASE);
    nxp_base_state = NULL;
    return NULL;
}

bool nxp_shared_join(void)
{
    HANDLE place = open_meeting_place();
    nxp_shared **slot = place ? MapViewOfFile(place, FILE_MAP_WRITE, 0, 0, sizeof(void *)) : NULL;
    nxp_shared *shared = slot ? *slot : NULL;

    /* Where modules cannot meet, as in a sandbox, each one works alone. */
    if (shared) {
        point_layers_at(shared);
    } else if ((shared = create()) && slot) {
        *slot = shared;
        place = NULL; /* stays open for later modules */
    }
    if (slot)
        UnmapViewOfFile((void *)slot);
    if (place)
        CloseHandle(place);
    return shared != NULL;
}
