#include "trace/open_waits.h"

#include "base/clock.h"
#include "hook/state.h"
#include "trace/describe.h"
#include "trace/output.h"
#include "trace/state.h"
#include "waits/handles.h"
#include "waits/waker.h"

static void describe(const nxp_thread *thread)
{
    nxp_open_wait_record record = {.system_thread_id = thread->system_id,
                                   .time = nxp_clock_now(),
                                   .start = thread->wait.start};

    if (record.start < nxp_trace_state->capture.start.time ||
        !nxp_span_lasts((nxp_span){record.start, record.time}, NXP_LONG_NS))
        return;
    record.kind = thread->wait.kind;
    record.stack = thread->wait.stack;
    record.holder_system_id = thread->wait.holder_id;
    record.object = thread->wait.object;
    atomic_thread_fence(memory_order_acquire);
    if (thread->wait.start != record.start)
        return;
    if (record.kind == NXP_WAIT_HANDLE)
        record.kind = nxp_handle_kind(record.object);
    nxp_describe_definitions();
    nxp_output_record(NXP_RECORD_OPEN_WAIT, &record, sizeof record, NULL, 0);
}

void nxp_describe_open_waits(void)
{
    NXP_FOR_EACH_THREAD(thread)
    {
        if (thread->wait.start && !thread->has_ended)
            describe(thread);
    }
}
