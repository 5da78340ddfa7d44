/* The guardian: resumes the threads that a dead or frozen sampler holds. */
#include "sampling/guard.h"

#include "sampling/suspend.h"

#include <stdatomic.h>
#include <wchar.h>

enum { LONGEST_HOLD_MS = 1000 };

/* There is no call that only reads a suspend count. */
static bool is_suspended_by_sampler(HANDLE thread, const guard_slot *slot)
{
    DWORD count = SuspendThread(thread);

    if (count == (DWORD)-1)
        return false;
    ResumeThread(thread);
    return count > slot->program_suspensions;
}

/* This kind of suspension has ended by itself if the sampler is dead, and cannot be ended twice. */
static void release_change(HANDLE sampler, HANDLE thread, guard_slot *slot, uint64_t progress)
{
    HANDLE change = NULL;

    if (DuplicateHandle(sampler, (HANDLE)slot->state_change, GetCurrentProcess(), &change, 0, FALSE,
                        DUPLICATE_SAME_ACCESS) &&
        suspend_change(change, thread, false))
        atomic_compare_exchange_strong(&slot->progress, &progress,
                                       progress - progress % GUARD_STEPS);
    close_handle(change);
}

static void release(HANDLE sampler, guard_slot *slot, uint64_t progress)
{
    uint64_t step = progress % GUARD_STEPS;
    HANDLE thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_QUERY_LIMITED_INFORMATION, FALSE,
                               slot->thread_id);

    if (!thread)
        return;
    if (slot->state_change)
        release_change(sampler, thread, slot, progress);
    else if (GetProcessIdOfThread(thread) == slot->process_id &&
             (step == GUARD_HELD || is_suspended_by_sampler(thread, slot)) &&
             atomic_compare_exchange_strong(&slot->progress, &progress, progress - step))
        ResumeThread(thread);
    CloseHandle(thread);
}

int guard_watch(DWORD sampler_process_id)
{
    static uint64_t seen[GUARD_SLOTS];
    wchar_t name[64];

    (void)swprintf(name, ARRAYSIZE(name), GUARD_SECTION_FORMAT, sampler_process_id);
    HANDLE section = OpenFileMappingW(FILE_MAP_WRITE, FALSE, name);
    (void)swprintf(name, ARRAYSIZE(name), GUARD_READY_FORMAT, sampler_process_id);
    HANDLE ready = OpenEventW(EVENT_MODIFY_STATE, FALSE, name);
    HANDLE sampler = OpenProcess(SYNCHRONIZE | PROCESS_DUP_HANDLE, FALSE, sampler_process_id);
    guard_slot *slots = section ? MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0) : NULL;

    if (!slots || !ready || !sampler || !SetEvent(ready))
        return EXIT_FAILURE;
    for (bool is_dead = false; !is_dead;) {
        is_dead = WaitForSingleObject(sampler, LONGEST_HOLD_MS) != WAIT_TIMEOUT;
        for (size_t i = 0; i < GUARD_SLOTS; i++) {
            uint64_t progress = slots[i].progress, step = progress % GUARD_STEPS;

            /* A sampler that is only frozen will still make the ResumeThread that it has begun. */
            if (step != GUARD_FREE && (is_dead || (progress == seen[i] && step != GUARD_RESUMING)))
                release(sampler, &slots[i], progress);
            seen[i] = progress;
        }
    }
    return EXIT_SUCCESS;
}
