#include "hold.h"

#include <stdatomic.h>

/* A stack can overlap two of these parts of the room, and never all. */
enum { ROOM_PARTS = 3 };

bool holder_open(holder *holds, HANDLE process, nxp_beacon *beacon)
{
    holds->process = process;
    holds->beacon = beacon;
    holds->slot = guard_take_slot(GetProcessId(process));
    holds->room =
        VirtualAlloc(NULL, ROOM_PARTS * STACK_COPY_MAX, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return holds->slot && holds->room;
}

void holder_close(holder *holds)
{
    if (holds->slot)
        holds->slot->process_id = 0;
    if (holds->room)
        VirtualFree(holds->room, 0, MEM_RELEASE);
}

/* Reads nothing below the stack's limit, where the guard page is. */
static bool read_stack(holder *holds, const sampled_thread *thread)
{
    uint64_t top = holds->copy.context.Rsp;
    uint8_t *part = holds->room;

    if (top < thread->stack_limit || top >= thread->stack_base)
        return false;

    size_t size = smaller(thread->stack_base - top, STACK_COPY_MAX);
    while ((uint64_t)part < top + size && top < (uint64_t)part + size)
        part += STACK_COPY_MAX;
    if (!read_memory(holds->process, top, part, size))
        return false;
    holds->copy.bytes = part;
    holds->copy.size = size;
    return true;
}

/* The bounds change when the stack grows and when a fiber is switched in. Reading them costs as
 * much as the copy, so that is left out while the old ones hold. A stack that was switched by hand
 * has no bounds, and only its top frame is known. */
static void copy_stack(holder *holds, sampled_thread *thread)
{
    NT_TIB block;

    holds->copy.size = 0;
    if (read_stack(holds, thread) ||
        !read_memory(holds->process, thread_teb(thread), &block, sizeof block))
        return;
    thread->stack_base = (uint64_t)block.StackBase;
    thread->stack_limit = (uint64_t)block.StackLimit;
    read_stack(holds, thread);
}

void holder_learn_wait(holder *holds, uint64_t address)
{
    size_t i = 0;

    while (i < KNOWN_WAITS - 1 && holds->waits[i] && holds->waits[i] != address)
        i++;
    holds->waits[i] = address;
}

static bool is_in_wait(const holder *holds, const sampled_thread *thread)
{
    uint64_t address = holds->copy.context.Rip;

    for (size_t i = 0; i < KNOWN_WAITS; i++)
        if (holds->waits[i] == address)
            return true;
    return thread->state == NXP_STATE_WAITING && thread->address == address;
}

static uint64_t beacon_now(bool uses_tsc)
{
    return uses_tsc ? __builtin_ia32_rdtsc() : clock_now();
}

static void publish(nxp_beacon *beacon, nxp_hold hold)
{
    uint64_t count = atomic_load_explicit(&beacon->hold_count, memory_order_relaxed);

    beacon->holds[count % NXP_BEACON_HOLDS] = hold;
    /* Pairs with the runtime's load of the count. */
    atomic_store_explicit(&beacon->hold_count, count + 1, memory_order_release);
}

/* Moves towards the median: when the call is slow, it is mostly after the thread has woken. */
static void learn_resuming(holder *holds, uint64_t ticks)
{
    uint64_t step = holds->resume_ticks / 8 + 100;

    holds->resume_ticks = ticks > holds->resume_ticks
                              ? holds->resume_ticks + step
                              : holds->resume_ticks - smaller(step, holds->resume_ticks);
}

static bool advance(guard_slot *slot, uint64_t from)
{
    return atomic_compare_exchange_strong(&slot->progress, &from, from + 1);
}

bool hold_thread(holder *holds, sampled_thread *thread)
{
    guard_slot *slot = holds->slot;
    uint64_t free_step = (slot->progress / GUARD_STEPS + 1) * GUARD_STEPS;
    bool has_runtime = holds->beacon->status != 0;
    bool uses_tsc = holds->beacon->clock == NXP_CLOCK_TSC;

    slot->thread_id = thread->id;
    slot->program_suspensions = thread->program_suspensions;
    slot->progress = free_step + GUARD_SUSPENDING;

    DWORD count = SuspendThread(thread->handle);
    nxp_hold hold = {.start = beacon_now(uses_tsc), .system_thread_id = thread->id};
    holds->start = clock_now();
    if (count == (DWORD)-1 || !advance(slot, free_step + GUARD_SUSPENDING)) {
        slot->progress = free_step;
        return false;
    }
    slot->program_suspensions = thread->program_suspensions = count;

    /* SuspendThread only asks. The thread has stopped once GetThreadContext returns. */
    holds->copy.context.ContextFlags = CONTEXT_FULL;
    bool ok = GetThreadContext(thread->handle, &holds->copy.context);
    if (ok)
        copy_stack(holds, thread);

    /* The runtime must know of the hold before the thread runs, so its end is a forecast. */
    uint64_t resuming = beacon_now(uses_tsc);
    hold.end = resuming + holds->resume_ticks;
    if (!advance(slot, free_step + GUARD_HELD))
        return false;
    if (ok && has_runtime && count == 0 && !is_in_wait(holds, thread))
        publish(holds->beacon, hold);
    ResumeThread(thread->handle);
    slot->progress = free_step;
    holds->end = clock_now();
    if (has_runtime)
        learn_resuming(holds, beacon_now(uses_tsc) - resuming);
    return ok;
}
