#include "waits/handles.h"

#include "base/state.h"
#include "waits/signals.h"
#include "waits/state.h"

#include <winternl.h>

nxp_wait_kind nxp_handle_kind(uint64_t handle)
{
    static const struct {
        wchar_t name[10];
        nxp_wait_kind kind;
    } types[] = {{L"Event", NXP_WAIT_EVENT},     {L"Semaphore", NXP_WAIT_SEMAPHORE},
                 {L"Mutant", NXP_WAIT_MUTEX},    {L"Thread", NXP_WAIT_JOIN},
                 {L"Process", NXP_WAIT_PROCESS}, {L"Timer", NXP_WAIT_TIMER},
                 {L"IRTimer", NXP_WAIT_TIMER},   {L"File", NXP_WAIT_IO}};
    struct {
        UNICODE_STRING name;
        uint8_t rest[256];
    } type;

    if (!nxp_waits_state->query_object ||
        nxp_waits_state->query_object((HANDLE)handle, ObjectTypeInformation, &type, sizeof type,
                                      NULL) != 0)
        return NXP_WAIT_HANDLE;
    for (size_t i = 0; i < NXP_LENGTH(types); i++) {
        if (CompareStringOrdinal(type.name.Buffer, type.name.Length / 2, types[i].name, -1,
                                 FALSE) == CSTR_EQUAL)
            return types[i].kind;
    }
    return NXP_WAIT_HANDLE;
}

/* The log keeps the handle, the capture, since a close is not seen while paused, and the answer. */
bool nxp_handle_is_manual_event(uint64_t handle)
{
    _Atomic uint64_t *kept = &nxp_signals_of(handle)->event_type;
    uint64_t key = handle << 32 | nxp_base_state->beacon->capture << 1;
    uint64_t answer = *kept;
    struct {
        LONG resets_itself;
        LONG state;
    } event = {.resets_itself = true};

    if ((answer & ~1ULL) == key)
        return answer & 1;
    if (nxp_waits_state->query_event)
        nxp_waits_state->query_event((HANDLE)handle, 0, &event, sizeof event, NULL);
    *kept = key | !event.resets_itself;
    return !event.resets_itself;
}

void nxp_handle_forget(uint64_t handle)
{
    nxp_signal_log *log = nxp_signals_of(handle);

    if (log->event_type >> 32 == (uint32_t)handle)
        log->event_type = 0;
    if (log->backlog >> 32 == handle)
        log->backlog = 0;
    nxp_signals_take(handle, NXP_MOST_TOKENS, 0);
}
