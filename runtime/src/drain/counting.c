#include "drain/counting.h"

#include "base/clock.h"
#include "base/state.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "hook/state.h"
#include "modules/patch.h"
#include "modules/state.h"
#include "observe/state.h"
#include "trace/output.h"

/* By default 500,000 calls a second, whose timing takes over 1% of a processor. */
enum { COSTLY_FACTOR = 100 };

#define FOR_EACH_PROCEDURE(module, procedure)                                                      \
    for (nxp_procedure * (procedure) = (module)->procedures;                                       \
         (procedure) != (module)->procedures + (module)->procedure_count; (procedure)++)

void nxp_counting_reset(void)
{
    nxp_counting *counting = &nxp_drain_state->counting;
    const nxp_settings *settings = &nxp_base_state->settings;

    counting->on = settings->detail == NXP_DETAIL_AUTO;
    counting->has_counted = false;
    if (!counting->on)
        return;
    counting->calls = settings->auto_calls;
    counting->span_ticks = nxp_base_state->clock.frequency;
    counting->average_ticks = nxp_clock_ticks_of_ns(settings->auto_ns);
    counting->chosen_count = counting->with_exits_count = 0;
    NXP_FOR_EACH_MODULE(module)
    {
        module->counting_changed = false;
        FOR_EACH_PROCEDURE(module, procedure)
        {
            procedure->timing = procedure->has_no_exits ? NXP_COUNTED : NXP_TIMED;
            procedure->total_ticks = procedure->judged_calls = procedure->span_calls = 0;
        }
    }
}

/* A procedure that moves rsp is never chosen: the exit of a counted call could pass for that of a
 * timed call further out. Nor is a zone, whose time somebody has asked for.
 *
 * A few long calls keep a procedure timed, since they lift the average of all its calls. But where
 * it is called so often that timing it slows the program, its next calls are judged alone. */
void nxp_counting_judge(nxp_procedure *procedure, uint64_t now)
{
    nxp_counting *counting = &nxp_drain_state->counting;
    int64_t elapsed = (int64_t)(now - procedure->span_start);
    bool frequent = elapsed <= (int64_t)counting->span_ticks;

    procedure->judged_calls += procedure->span_calls;
    procedure->span_calls = 0;
    bool tiny = procedure->total_ticks / procedure->judged_calls <= counting->average_ticks;
    if (frequent && tiny && !procedure->dynamic_stack && !procedure->is_zone &&
        counting->chosen_count < NXP_MAX_CHOSEN)
        counting->chosen[counting->chosen_count++] = procedure;
    if (elapsed >= 0 && elapsed <= (int64_t)counting->span_ticks / COSTLY_FACTOR)
        procedure->total_ticks = procedure->judged_calls = 0;
}

static nxp_module *module_of(uint32_t id)
{
    NXP_FOR_EACH_MODULE(module)
    {
        if (module->procedure_count && id - module->procedures[0].id < module->procedure_count)
            return module;
    }
    return NULL;
}

nxp_procedure *nxp_counting_procedure(uint32_t id)
{
    nxp_module *module = module_of(id);

    return module ? &module->procedures[id - module->procedures[0].id] : NULL;
}

void nxp_counting_announce(void)
{
    nxp_counting *counting = &nxp_drain_state->counting;

    while (counting->chosen_count > 0) {
        nxp_procedure *procedure = counting->chosen[--counting->chosen_count];
        nxp_module *module = module_of(procedure->id);

        /* Without patchable sites, counting would save nothing, so the procedure stays timed. */
        if (procedure->timing != NXP_TIMED || !module || module->cannot_patch ||
            !procedure->has_counter)
            continue;
        nxp_hook_state->tallies.wanted = true;
        counting->has_counted = true;
        struct __attribute__((packed)) {
            nxp_counting_record fields;
            uint8_t flags;
        } record = {{procedure->id, nxp_clock_now()}, NXP_COUNTING_MARKS_CALLS};
        nxp_output_record(NXP_RECORD_COUNTING, &record, sizeof record, NULL, 0);
        procedure->timing = NXP_COUNTED_TIMED_EXITS;
        procedure->next_timing = NXP_COUNTED;
        module->counting_changed = true;
        counting->with_exits_count++;
        nxp_observe_state->counted_procedures++;
    }
}

/* Holds the stack's counted procedures back at `timing`. Returns rsp in the deepest such frame. */
static uintptr_t keep_exits(const nxp_stack *stack, nxp_timing timing)
{
    uintptr_t deepest = UINTPTR_MAX;

    for (const nxp_call *frame = stack->frames; frame != stack->frames + stack->depth; frame++) {
        nxp_procedure *procedure = nxp_counting_procedure(frame->procedure);

        if (procedure && procedure->timing != NXP_TIMED) {
            procedure->next_timing = (uint8_t)nxp_min(procedure->next_timing, timing);
            deepest = stack->base - ((uint32_t)stack->base - frame->frame);
        }
    }
    return deepest;
}

/* timed_from describes only a thread's own stack, so frames on fibers need timed exits. */
static void find_open_frames(void)
{
    for (const nxp_stack *stack = NULL; (stack = nxp_stacks_next(stack));) {
        if (!stack->owner)
            keep_exits(stack, NXP_COUNTED_TIMED_EXITS);
    }
    NXP_FOR_EACH_THREAD(thread)
    {
        const nxp_stack *own = nxp_stacks_own(thread);

        thread->timed_from = own ? keep_exits(own, NXP_COUNTED_CHEAP_EXITS) : 0;
    }
}

static void retire_exits(void)
{
    nxp_counting *counting = &nxp_drain_state->counting;

    find_open_frames();
    counting->with_exits_count = 0;
    NXP_FOR_EACH_MODULE(module)
    {
        FOR_EACH_PROCEDURE(module, procedure)
        {
            if (procedure->timing == NXP_TIMED || procedure->timing == NXP_COUNTED)
                continue;
            module->counting_changed |= procedure->timing != procedure->next_timing;
            procedure->timing = procedure->next_timing;
            procedure->next_timing = NXP_COUNTED;
            counting->with_exits_count += procedure->timing != NXP_COUNTED;
        }
    }
}

void nxp_counting_patch(void)
{
    if (nxp_drain_state->counting.with_exits_count == 0)
        return;
    retire_exits();
    NXP_FOR_EACH_MODULE(module)
    {
        if (module->counting_changed)
            nxp_patch_module(module, true);
    }
}

void nxp_counting_recover(void)
{
    nxp_drain_state->counting.unwritten = NULL;
    nxp_drain_state->counting.chosen_count = 0;
    NXP_FOR_EACH_MODULE(module)
    {
        FOR_EACH_PROCEDURE(module, procedure)
        procedure->unwritten_calls = 0;
    }
}
