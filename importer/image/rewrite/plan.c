/* A gate that lacks room gets it by moving more: the instructions beside it, or the short branches
 * that make it, or its neighbour, necessary. Nothing moves back, so this ends.
 *
 * A handler knows its function's code by address. So in a function that has one, no call moves, nor
 * anything else that could raise an exception. Elsewhere a call moves only as a last resort. */
#include "image/rewrite/plan.h"

#include "image/rewrite/frames.h"
#include "support/memory.h"

#include <string.h>

enum { SHORT_REACH = 130, MOST_PASSES = 64 };
#define WALL (SIZE_MAX - 1)

typedef struct {
    const code_survey *survey;
    plan_step *steps;
    size_t count;
} planner;

static uint32_t end_of(const plan_step *step)
{
    return step->code->rva + step->code->size;
}

static int compare_steps(const void *a, const void *b)
{
    return COMPARE(((const plan_step *)a)->code->rva, ((const plan_step *)b)->code->rva);
}

static size_t find_step(const function_plan *plan, uint32_t rva)
{
    const plan_step key = {.code = &(code_instruction){.rva = rva}};
    const plan_step *step = ARRAY_FIND(plan, &key, compare_steps);

    return step ? (size_t)(step - plan->items) : NO_STEP;
}

static bool is_frozen(const code_survey *survey, const code_instruction *one)
{
    for (uint32_t i = 0; i < one->size; i++)
        if (survey->marks[one->rva + i] & (MARK_FROZEN | MARK_DATA))
            return true;
    return false;
}

static bool may_move(const code_survey *survey, const plan_step *step, bool has_handler)
{
    const code_instruction *one = step->code;
    const nxp_pe_unwind *info = nxp_pe_unwind_of(&survey->pe->tables, step->part->entry);
    bool in_prologue = info && !(info->flags & NXP_PE_CHAINED) &&
                       one->rva - step->part->start_rva < info->prologue_size;

    if (one->traits & CODE_IS_UNUSUAL || is_frozen(survey, one))
        return false;
    /* A return address that a table lists must stay what it is. */
    if (one->flow == FLOW_CALL && survey_marks(survey, end_of(step)) & MARK_PINNED)
        return false;
    return !has_handler || in_prologue || step->is_exit ||
           (one->flow != FLOW_CALL && !(one->traits & CODE_MAY_FAULT));
}

/* No table leads into the first instructions of a prologue, or to the pops of an epilogue that has
 * begun. A word that says so is chance. */
static bool may_be_listed(const code_survey *survey, const code_part *head, const plan_step *step)
{
    const nxp_pe_unwind *info = nxp_pe_unwind_of(&survey->pe->tables, head->entry);
    uint32_t offset = step->code->rva - head->start_rva;

    if (step->code->traits & CODE_POPS && step->is_fallen_into &&
        step[-1].code->traits & CODE_MOVES_STACK)
        return false;
    return survey->marks[step->code->rva] & MARK_LISTED &&
           !(info && offset < GATE_SIZE && offset < info->prologue_size);
}

static void collect_steps(const code_survey *survey, const code_part *head, function_plan *plan)
{
    bool has_handler = false, switches = false;
    frame_state frame;

    plan->count = 0;
    FOR_EACH_PART_OF (survey, head, part) {
        has_handler |= part->entry && frames_read(survey->pe, part->entry, FRAMES_BODY, &frame) &&
                       frame.handler_rva;
        FOR_EACH_INSTRUCTION_OF (survey, part, one) {
            switches |= one->flow == FLOW_SWITCH;
            if (!(survey->marks[one->rva] & MARK_SPARE))
                *ARRAY_PUSH(plan) =
                    (plan_step){one, part, NO_STEP, .is_exit = survey_is_exit(survey, part, one)};
        }
    }
    if (head->next != NO_PART)
        ARRAY_SORT(plan, compare_steps);
    for (size_t i = 0; i < plan->count; i++) {
        plan_step *step = &plan->items[i];
        unsigned marks = survey->marks[step->code->rva];

        step->is_fallen_into =
            i && end_of(step - 1) == step->code->rva && !survey_ends_flow(step[-1].code);
        /* What nothing is seen to reach may be reached in a way that is not seen. */
        step->is_pinned |= marks & MARK_PINNED || step->code->rva == head->start_rva ||
                           ((has_handler || switches) && may_be_listed(survey, head, step)) ||
                           (!step->is_fallen_into && !(marks & MARK_BRANCHED));
        step->is_movable = may_move(survey, step, has_handler);
        if (survey_is_jump(step->code) && !step->is_exit)
            step->target = find_step(plan, step->code->target_rva);
    }
    for (size_t i = plan->count; i-- > 0;) {
        plan_step *step = &plan->items[i];

        step->is_closing =
            step->is_exit ||
            (step->code->traits & CODE_POPS && i + 1 < plan->count && step[1].is_fallen_into &&
             step[1].is_closing && step[1].code->flow != FLOW_BRANCH);
    }
}

static bool move(plan_step *step)
{
    step->is_moved = true;
    return step->is_movable;
}

/* The next short branch to the step that has not moved, or NO_STEP. */
static size_t find_short_branch(const planner *self, size_t index)
{
    uint32_t rva = self->steps[index].code->rva;
    size_t i = index;

    if (!(self->survey->marks[rva] & MARK_BRANCHED))
        return NO_STEP;
    while (i > 0 && rva - self->steps[i - 1].code->rva <= SHORT_REACH)
        i--;
    for (; i < self->count && self->steps[i].code->rva <= rva + SHORT_REACH; i++)
        if (self->steps[i].target == index && !self->steps[i].is_moved &&
            !plan_is_far(self->steps[i].code))
            return i;
    return NO_STEP;
}

static bool is_entered_from_above(const plan_step *step)
{
    return step->is_fallen_into && !step[-1].is_moved;
}

static bool needs_gate(const planner *self, size_t index)
{
    const plan_step *step = &self->steps[index];

    return step->is_pinned || is_entered_from_above(step) ||
           find_short_branch(self, index) != NO_STEP;
}

/* The step that is in the way of a gate, WALL for anything else, or NO_STEP. A jump among the pops
 * of an epilogue would hide from the unwinder that the frame is half gone. */
static size_t find_obstacle(const planner *self, size_t index)
{
    const plan_step *gate = &self->steps[index];
    size_t next = index + 1;

    if (gate->is_closing && !gate->is_exit && gate->is_fallen_into &&
        gate[-1].code->traits & CODE_MOVES_STACK)
        return WALL;
    for (uint32_t rva = end_of(gate); rva < gate->code->rva + GATE_SIZE;) {
        if (next < self->count && self->steps[next].code->rva == rva) {
            if (!self->steps[next].is_moved || needs_gate(self, next))
                return next;
            rva = end_of(&self->steps[next++]);
        } else if (survey_marks(self->survey, rva++) & MARK_SPARE) {
            continue;
        } else {
            return WALL;
        }
    }
    return NO_STEP;
}

static bool is_plain(const plan_step *step)
{
    return step->is_movable && step->code->flow != FLOW_CALL;
}

static bool move_short_branches(const planner *self, size_t index)
{
    for (size_t branch; (branch = find_short_branch(self, index)) != NO_STEP;)
        if (!move(&self->steps[branch]))
            return false;
    return true;
}

static bool can_lose_gate(const plan_step *step)
{
    return !step->is_pinned && (!is_entered_from_above(step) || step[-1].is_movable);
}

static bool lose_gate(const planner *self, size_t index)
{
    plan_step *step = &self->steps[index];

    return can_lose_gate(step) && move(step) && (!is_entered_from_above(step) || move(step - 1)) &&
           move_short_branches(self, index);
}

/* Moves at least one more step. The cheapest ways come first. */
static bool make_room(const planner *self, size_t index, size_t obstacle)
{
    plan_step *gate = &self->steps[index];
    plan_step *next = obstacle == WALL ? NULL : &self->steps[obstacle];

    if (!gate->is_pinned && is_entered_from_above(gate) && is_plain(gate - 1) &&
        find_short_branch(self, index) == NO_STEP)
        return move(gate - 1);
    if (next && !next->is_moved && is_plain(next) && !needs_gate(self, obstacle))
        return move(next);
    if (next && next->is_movable && can_lose_gate(next) && (next->is_moved || !can_lose_gate(gate)))
        return lose_gate(self, obstacle);
    return lose_gate(self, index);
}

static bool place_gates(const planner *self)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        bool is_settled = true;

        for (size_t i = self->count; i-- > 0;) {
            plan_step *step = &self->steps[i];
            size_t obstacle;

            step->has_gate = step->is_moved && needs_gate(self, i);
            if (!step->has_gate || (obstacle = find_obstacle(self, i)) == NO_STEP)
                continue;
            if (!make_room(self, i, obstacle))
                return false;
            is_settled = false;
        }
        if (is_settled)
            return true;
    }
    return false;
}

static bool is_named(const image_name *name, const char *const *wanted)
{
    for (; *wanted; wanted++)
        if ((size_t)name->length == strlen(*wanted) &&
            !memcmp(name->text, *wanted, strlen(*wanted)))
            return true;
    return false;
}

/* The sites that the pass puts around calls, for those that visibly go to an import. */
static void add_call_sites(const planner *self, plan_step *call)
{
    static const char *const aborts[] = {NXP_ABORTING_FUNCTIONS, "terminate", NULL};
    static const char *const terminates[] = {"TerminateProcess", "NtTerminateProcess", NULL};
    static const char *const returns_twice[] = {"_setjmp", "_setjmpex", "__intrinsic_setjmp",
                                                "__intrinsic_setjmpex", NULL};
    static const char *const switches[] = {"SwitchToFiber", NULL};
    const code_survey *survey = self->survey;
    uint32_t rva = call->code->target_rva | call->code->memory_rva;
    const image_name *name = rva ? names_find(survey->image, &survey->names, rva) : NULL;
    bool has_next = call + 1 < self->steps + self->count && call[1].is_fallen_into;

    if (!name ||
        (name->source != NAME_IMPORT && !is_named(name, returns_twice) && !is_named(name, aborts)))
        return;
    call->terminates = is_named(name, terminates);
    if (call->is_movable && (call->terminates || is_named(name, aborts)))
        call->site = NXP_ENTRY_FLUSH;
    if (has_next && is_named(name, returns_twice))
        call[1].arrival_site = NXP_ENTRY_RESUME;
    if (has_next && call->is_movable && is_named(name, switches)) {
        call->site = NXP_ENTRY_SUSPEND;
        call[1].arrival_site = NXP_ENTRY_WAKE;
    }
}

bool plan_function(const code_survey *survey, const code_part *head, plan_level level,
                   function_plan *plan)
{
    collect_steps(survey, head, plan);

    const planner self = {survey, plan->items, plan->count};
    size_t entry = find_step(plan, head->start_rva);
    bool ok = entry != NO_STEP;

    for (size_t i = 0; i < self.count && level == PLAN_ALL_SITES; i++)
        if (self.steps[i].code->flow == FLOW_CALL)
            add_call_sites(&self, &self.steps[i]);
    if (ok)
        self.steps[entry].arrival_site = NXP_ENTRY_ENTER;
    for (size_t i = 0; ok && i < self.count; i++) {
        plan_step *step = &self.steps[i];

        if (step->is_exit && level != PLAN_ENTRY)
            step->site = NXP_ENTRY_EXIT;
        if (step->site || step->arrival_site || (step->is_closing && level != PLAN_ENTRY))
            ok = move(step);
        if (step->is_closing && step->is_moved && step->is_fallen_into &&
            step[-1].code->traits & CODE_MOVES_STACK)
            ok &= move(step - 1);
        if (step->arrival_site)
            ok &= move_short_branches(&self, i);
    }
    ok = ok && place_gates(&self);
    /* A far branch that stays is redirected, so it must be the file's to change. */
    for (size_t i = 0; ok && i < self.count; i++)
        ok = self.steps[i].target == NO_STEP || !self.steps[self.steps[i].target].is_moved ||
             self.steps[i].is_movable;
    return ok;
}
