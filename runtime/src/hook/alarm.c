#include "hook/alarm.h"

#include "base/state.h"
#include "hook/await.h"
#include "hook/record.h"
#include "hook/state.h"

static bool claim(nxp_alarm *alarm)
{
    nxp_alarm_state idle = NXP_ALARM_IDLE;

    return atomic_compare_exchange_strong(&alarm->state, &idle, NXP_ALARM_CLAIMED);
}

static bool may_wait_longer(uint64_t *waited_ms)
{
    const nxp_writer *writer = &nxp_base_state->writer;

    if (*waited_ms >= nxp_base_state->settings.stall_ms ||
        writer->stalled_at == writer->progress + 1)
        return false;
    *waited_ms += nxp_await_pass();
    return true;
}

void nxp_alarm_raise(DWORD code, uintptr_t address)
{
    nxp_alarm *alarm = &nxp_hook_state->alarm;
    nxp_pause pause = nxp_pause_begin();
    uint64_t waited_ms = 0;
    bool claimed = false;

    while (!pause.visit.nested && !(claimed = claim(alarm)) && may_wait_longer(&waited_ms)) {
    }
    if (claimed) {
        uint64_t served = alarm->served;

        alarm->exception = (nxp_exception_record){GetCurrentThreadId(), code, address, pause.start};
        alarm->state = NXP_ALARM_PENDING;
        while (alarm->served == served && may_wait_longer(&waited_ms)) {
        }
    }
    nxp_pause_end(&pause);
}

void nxp_alarm_fatal_call(const uintptr_t *slot)
{
    nxp_alarm_raise(0, *slot);
}
