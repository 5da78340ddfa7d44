/* A thread in its own code is running, even if it has to queue for a processor, and one in a wait
 * call is waiting. A read, a write or a window message can be either. Those count as running only
 * as far as the thread has used processor time that its other samples do not explain. */
#include "state.h"

#include <string.h>

enum { UNEXPLAINED_LIMIT_MS = 32, STUCK_MS = 100 };

static bool is_system_call(const frame *top, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; top->name && top->module && top->module->is_system && i < count; i++)
        if (strncmp(top->name->name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

bool state_is_wait(const frame *top)
{
    static const char *const any[] = {"Nt"};
    static const char *const others[] = {"NtDelayExecution", "NtRemoveIoCompletion",
                                         "NtUserGetMessage", "NtReleaseKeyedEvent"};

    return (is_system_call(top, any, 1) && strstr(top->name->name, "Wait") &&
            !strstr(top->name->name, "WaitCompletionPacket")) ||
           is_system_call(top, others, ARRAYSIZE(others));
}

static bool may_block(const frame *top)
{
    static const char *const calls[] = {
        "NtReadFile",     "NtWriteFile", "NtDeviceIoControlFile", "NtFsControlFile",
        "NtFlush",        "NtLockFile",  "NtNotifyChange",        "NtCreateFile",
        "NtOpenFile",     "NtUser",      "NtQueryDirectoryFile",  "NtGdiDdDDI",
        "NtDComposition", "NtAlpc",      "NtCreateUserProcess",   "NtSuspendThread"};

    return is_system_call(top, calls, ARRAYSIZE(calls));
}

static void add_unexplained(sampled_thread *thread, int64_t ticks)
{
    int64_t limit = (int64_t)clock_ms(UNEXPLAINED_LIMIT_MS);
    int64_t sum = thread->unexplained_ticks + ticks;

    thread->unexplained_ticks = sum > limit ? limit : sum < -limit ? -limit : sum;
}

uint64_t state_note_processor(sampled_thread *thread, uint64_t processor_ticks, uint64_t now)
{
    if (processor_ticks <= thread->processor_ticks)
        return 0;

    uint64_t growth = processor_ticks - thread->processor_ticks;
    thread->processor_ticks = processor_ticks;
    thread->processor_changed = now;
    thread->unexplained_ticks += (int64_t)growth;
    return growth;
}

void state_note_hold(sampled_thread *thread, uint64_t hold_ticks)
{
    if (thread->unexplained_ticks > -(int64_t)clock_ms(PROCESSOR_STEP_MS))
        thread->unexplained_ticks -= (int64_t)(hold_ticks / 2);
}

nxp_sample_state state_decide(sampled_thread *thread, const frame *top, bool is_same_place,
                              uint64_t weight, uint64_t now)
{
    bool is_stuck = is_same_place && (!top->module || top->module->is_system) &&
                    now - thread->processor_changed > clock_ms(STUCK_MS);
    bool is_waiting = thread->program_suspensions || state_is_wait(top) || is_stuck ||
                      (may_block(top) && thread->unexplained_ticks <= (int64_t)weight / 2);

    add_unexplained(thread, is_waiting ? 0 : -(int64_t)weight);
    if (top->in_profiler)
        return NXP_STATE_PROFILER;
    return is_waiting ? NXP_STATE_WAITING : NXP_STATE_RUNNING;
}
