/* Finds the functions whose stubs must keep r10 and r11, which the hooks use.
 *
 * The ABI lets any function change them. But a compiler that sees a whole program, or a programmer
 * in assembly, may pass a value in them or keep one there across a call. Only a direct call can be
 * made so, which lets one analysis of liveness over the whole image find every case. */
#include "image/rewrite/survey.h"

#include "support/memory.h"

enum { BOTH = 3, MOST_PASSES = 32 };
#define UNKNOWN UINT32_MAX

typedef struct {
    code_survey *survey;
    uint8_t *live;     /* before each instruction */
    uint32_t *targets; /* for each, the instruction that it calls or jumps to */
    uint8_t *in_cases; /* for each head, what is live at any case of its switches */
    bool has_changed;
} liveness;

static int compare_place(const void *key, const void *item)
{
    return COMPARE(*(const uint32_t *)key, ((const code_instruction *)item)->rva);
}

static uint32_t index_at(const code_survey *survey, uint32_t rva)
{
    const code_part *part =
        survey_marks(survey, rva) & MARK_START ? survey_part_at(survey, rva) : NULL;
    const code_instruction *found = part ? bsearch(&rva, survey->instructions.items + part->first,
                                                   part->count, sizeof *found, compare_place)
                                         : NULL;

    return found ? (uint32_t)(found - survey->instructions.items) : UNKNOWN;
}

static uint8_t live_at(const liveness *self, uint32_t index)
{
    return index == UNKNOWN ? BOTH : self->live[index];
}

/* After a call that never returns comes a trap, padding, or code of no function. */
static uint8_t live_next(const liveness *self, const code_part *part, size_t index)
{
    const code_instruction *one = &self->survey->instructions.items[index];

    if (index + 1 < part->first + part->count)
        return self->live[index + 1];

    const code_part *next = survey_part_at(self->survey, one->rva + one->size);
    if (one->flow != FLOW_NEXT && one->flow != FLOW_BRANCH && !(next && next->head == part->head))
        return 0;
    return live_at(self, index_at(self->survey, one->rva + one->size));
}

static uint8_t live_after(const liveness *self, const code_part *part, size_t index)
{
    const code_instruction *one = &self->survey->instructions.items[index];

    switch (one->flow) {
    case FLOW_CALL:
        if (!one->target_rva)
            return 0;
        /* A probe reads them only to keep them. */
        return live_next(self, part, index) | (survey_is_stack_probe(self->survey, part, one)
                                                   ? 0
                                                   : live_at(self, self->targets[index]));
    case FLOW_BRANCH:
        return live_next(self, part, index) | live_at(self, self->targets[index]);
    case FLOW_JUMP:
        return live_at(self, self->targets[index]);
    case FLOW_SWITCH:
        return one->memory_rva ? 0 : part->head == NO_PART ? BOTH : self->in_cases[part->head];
    default:
        return one->flow < FLOW_CALL ? live_next(self, part, index) : 0;
    }
}

static void add_live(liveness *self, uint8_t *place, uint8_t registers)
{
    self->has_changed |= (registers & ~*place) != 0;
    *place |= registers;
}

static void pass_over(liveness *self, const code_part *part)
{
    for (size_t i = part->first + part->count; i-- > part->first;) {
        const code_instruction *one = &self->survey->instructions.items[i];

        add_live(
            self, &self->live[i],
            (uint8_t)(one->scratch_read | (live_after(self, part, i) & ~one->scratch_written)));
        if (part->head != NO_PART && self->survey->marks[one->rva] & MARK_CASE)
            add_live(self, &self->in_cases[part->head], self->live[i]);
    }
}

static void rely_on(code_survey *survey, uint32_t rva, rva_list *pending)
{
    const code_part *part = survey_part_at(survey, rva);
    code_part *head = part && part->head != NO_PART ? &survey->parts.items[part->head] : NULL;

    if (head && !head->is_relied_on) {
        head->is_relied_on = true;
        *ARRAY_PUSH(pending) = (uint32_t)part->head;
    }
}

/* What a caller keeps across a function, it keeps across all that the function calls. */
static void find_relied_on(const liveness *self)
{
    code_survey *survey = self->survey;
    rva_list pending = {0};

    FOR_EACH_PART (survey, part) {
        if (self->has_changed || survey->marks[part->start_rva] & MARK_CALLED_UNSEEN)
            rely_on(survey, part->start_rva, &pending);
        for (size_t i = part->first; i < part->first + part->count; i++) {
            const code_instruction *one = &survey->instructions.items[i];

            if (one->flow == FLOW_CALL && (!part->is_sound || live_next(self, part, i)))
                rely_on(survey, one->target_rva, &pending);
        }
    }
    while (pending.count) {
        const code_part *head = &survey->parts.items[pending.items[--pending.count]];

        FOR_EACH_PART_OF (survey, head, part)
            FOR_EACH_INSTRUCTION_OF (survey, part, one)
                if (one->target_rva)
                    rely_on(survey, one->target_rva, &pending);
    }
    ARRAY_FREE(&pending);
}

/* An indirect tail call may hand them to a dispatcher, as Extended Flow Guard's does. */
static bool needs_them(const liveness *self, const code_part *head)
{
    const code_survey *survey = self->survey;

    FOR_EACH_PART_OF (survey, head, part) {
        for (size_t i = part->first; i < part->first + part->count; i++) {
            const code_instruction *one = &survey->instructions.items[i];

            if (one->flow >= FLOW_BRANCH && survey_is_exit(survey, part, one) &&
                (self->live[i] || (!one->target_rva && one->flow != FLOW_RETURN)))
                return true;
        }
    }
    return head->is_relied_on || head->not_timed || !head->count || self->live[head->first];
}

void survey_find_kept_registers(code_survey *survey)
{
    size_t count = survey->instructions.count;
    liveness self = {survey, memory_alloc(count + 1, 1),
                     memory_alloc(count + 1, sizeof *self.targets),
                     memory_alloc(survey->parts.count + 1, 1), true};

    for (size_t i = 0; i < count; i++)
        self.targets[i] = index_at(survey, survey->instructions.items[i].target_rva);
    for (int pass = 0; pass < MOST_PASSES && self.has_changed; pass++) {
        self.has_changed = false;
        for (size_t i = survey->parts.count; i-- > 0;)
            pass_over(&self, &survey->parts.items[i]);
    }
    find_relied_on(&self);
    FOR_EACH_PART (survey, head)
        head->keeps_registers = head->is_function && needs_them(&self, head);
    free(self.in_cases);
    free(self.targets);
    free(self.live);
}
