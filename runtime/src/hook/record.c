#include "hook/record.h"

#include "base/beacon.h"
#include "base/clock.h"
#include "base/state.h"
#include "hook/ring.h"
#include "hook/state.h"
#include "hook/tally.h"
#include "hook/thread.h"

const _Atomic int64_t nxp_closed_gate = 0;
const _Atomic int64_t *nxp_gate = &nxp_closed_gate;
uint32_t nxp_key_bias;
bool nxp_has_xsave;
intptr_t nxp_early_site;

/* No event has this word, which would be a site with no key. */
enum { NO_EVENT = 0 };

/* The writer sees the event and its data together, or neither. */
static void append_with(nxp_thread *thread, nxp_raw raw, const uint64_t *data)
{
    uint64_t position = atomic_load_explicit(&thread->position, memory_order_relaxed);
    size_t length = data ? nxp_raw_length(&raw) : 1;

    *nxp_thread_raw(thread, position) = raw;
    for (size_t i = 1; i < length; i++)
        *nxp_thread_raw(thread, position + i * NXP_RAW_SIZE) =
            (nxp_raw){.data = data[i - 1], .word = NXP_RAW_DATA};
    /* Pairs with the load in nxp_drain: the event is visible before the position. */
    atomic_store_explicit(&thread->position, position + length * NXP_RAW_SIZE,
                          memory_order_release);
}

static void append(nxp_thread *thread, uint64_t time, uint64_t word)
{
    append_with(thread, (nxp_raw){.time = time, .word = word}, NULL);
}

static void note_stack(nxp_thread *thread, uint64_t time)
{
    uintptr_t base = nxp_stack_base();

    if (base != thread->stack_base) {
        append(thread, time, base | NXP_RAW_SWITCH);
        thread->stack_base = base;
    }
}

/* Appends `word` and whatever must come before it. `paused` says that the time since `start` was
 * the runtime's. */
static void record_on(nxp_thread *thread, uint64_t start, bool paused, uint64_t word,
                      const uint64_t *data)
{
    nxp_room room = nxp_ring_make_room(thread, nxp_raw_length(&(nxp_raw){.word = word}));

    if (nxp_hook_state->tallies.wanted && !thread->tally && word != NO_EVENT &&
        nxp_tally_create(thread))
        paused = !nxp_only_counts();
    if (room == NXP_ROOM_NONE) {
        thread->limit = 0;
        if (word != NO_EVENT && nxp_hook_state->gate) {
            thread->dropped = true;
            thread->lost[NXP_GAP_STALLED]++;
        }
        return;
    }
    if (thread->dropped)
        append(thread, start, NXP_RAW_BREAK);
    thread->dropped = false;
    note_stack(thread, start);
    if (paused || room == NXP_ROOM_AFTER_DELAY) {
        append(thread, start, NXP_RAW_PAUSE);
        start = nxp_clock_now();
        append(thread, start, NXP_RAW_RESUME);
    }
    if (word != NO_EVENT)
        append_with(thread, (nxp_raw){.time = start, .word = word}, data);
    nxp_ring_open(thread);
}

void nxp_record_event(uint64_t word, const uint64_t *data)
{
    nxp_visit visit = nxp_visit_begin();
    nxp_thread *nobody = &nxp_hook_state->threads.muted;

    if (visit.nested || (!visit.thread && nxp_beacon_is_own_thread()))
        nobody->lost[NXP_GAP_REENTERED]++;
    else if (visit.thread || (visit.thread = nxp_thread_create()))
        record_on(visit.thread, nxp_clock_now(), false, word, data);
    else
        nobody->lost[NXP_GAP_NO_MEMORY]++;
    nxp_visit_end(&visit);
}

static void record(uintptr_t address, uint32_t frame)
{
    nxp_record_event((uint64_t)((uint32_t)address + nxp_key_bias) << 32 | frame, NULL);
}

void nxp_record_site(const uintptr_t *slot)
{
    record(*slot, (uint32_t)(uintptr_t)slot);
}

EXCEPTION_DISPOSITION nxp_personality_v2(EXCEPTION_RECORD *exception, void *frame, CONTEXT *context,
                                         DISPATCHER_CONTEXT *dispatcher)
{
    DWORD flags = exception->ExceptionFlags;

    (void)context;
    /* A hook sees rsp one return address below the frame. */
    if (*nxp_gate && IS_UNWINDING(flags) && !IS_TARGET_UNWIND(flags) && !nxp_only_counts())
        record(dispatcher->ImageBase + dispatcher->FunctionEntry->BeginAddress + 1,
               ((uint32_t)(uintptr_t)frame - 8) | NXP_RAW_UNWIND);
    return ExceptionContinueSearch;
}

nxp_pause nxp_pause_begin(void)
{
    nxp_pause pause = {.visit = nxp_visit_begin()};

    if (nxp_hook_state->gate && !pause.visit.nested && !nxp_only_counts())
        pause.start = nxp_clock_now();
    return pause;
}

void nxp_pause_end(nxp_pause *pause)
{
    if (pause->start && pause->visit.thread && nxp_hook_state->gate)
        record_on(pause->visit.thread, pause->start, true, NO_EVENT, NULL);
    nxp_visit_end(&pause->visit);
}
