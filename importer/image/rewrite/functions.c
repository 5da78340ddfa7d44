/* Joins parts into functions, and decides which of those must be left alone or only counted.
 *
 * A function's further parts are those that its unwind data chains to it, and cold parts, which
 * have unwind data of their own or none. Funclets and thunks are no functions. */
#include "image/rewrite/frames.h"
#include "image/rewrite/survey.h"

#include <string.h>

enum { HOOK_FRAME = 16, LONGEST_LOOK = 24, DEEPEST_TAIL = 8 };

static size_t index_of(const code_survey *survey, const code_part *part)
{
    return (size_t)(part - survey->parts.items);
}

static code_part *head_of(const code_survey *survey, const code_part *part)
{
    return part && part->head != NO_PART ? &survey->parts.items[part->head] : NULL;
}

static bool body_of(const code_survey *survey, const code_part *part, frame_state *frame)
{
    *frame = (frame_state){.primary.start_rva = part->start_rva};
    return !part->entry || frames_read(survey->pe, part->entry, FRAMES_BODY, frame);
}

/* A function's first byte finds the stack as a call left it. */
static bool starts_in_a_frame(const code_survey *survey, const code_part *part)
{
    frame_state frame;

    return part->entry && frames_read(survey->pe, part->entry, part->start_rva, &frame) &&
           frame.code_count > 0;
}

static bool follows_epilogue(const code_survey *survey, const code_part *part,
                             const code_instruction *one)
{
    return one > survey->instructions.items + part->first && one[-1].traits & CODE_MOVES_STACK;
}

bool survey_is_exit(const code_survey *survey, const code_part *part, const code_instruction *one)
{
    if (one->flow == FLOW_SWITCH)
        return one->memory_rva || follows_epilogue(survey, part, one);
    if (!survey_is_jump(one))
        return one->flow == FLOW_RETURN || one->flow == FLOW_TAIL_CALL;

    const code_part *target = survey_part_at(survey, one->target_rva);

    /* A jump to the very end stands for a block that cannot be reached. */
    if (!target || target->head != part->head)
        return one->target_rva != part->end_rva || (target && target->head != NO_PART);
    return target == head_of(survey, part) && one->target_rva == target->start_rva &&
           one->flow == FLOW_JUMP && follows_epilogue(survey, part, one);
}

static void start_heads(code_survey *survey)
{
    FOR_EACH_PART (survey, part) {
        bool is_cold = part->symbol && strstr(part->symbol, ".cold") &&
                       !(survey->marks[part->start_rva] & MARK_ENTERED);

        part->next = NO_PART;
        part->head = is_cold || starts_in_a_frame(survey, part) ? NO_PART : index_of(survey, part);
    }
}

/* Whether `part`, which `one` jumps to from the function `from`, is a piece of that function. */
static bool is_piece(const code_survey *survey, const code_part *part, const code_part *from,
                     const code_instruction *one)
{
    frame_state frame;

    if (part->head == NO_PART)
        return true;
    if (survey->marks[part->start_rva] & MARK_ENTERED || !body_of(survey, part, &frame) ||
        frame.code_count > 0 || frame.primary.start_rva != part->start_rva)
        return false;
    return part->symbol ? from->symbol && strcmp(part->symbol, from->symbol) == 0
                        : one->flow == FLOW_BRANCH;
}

static void follow_chains(code_survey *survey)
{
    frame_state frame;

    FOR_EACH_PART (survey, part) {
        const code_part *primary =
            body_of(survey, part, &frame) ? survey_part_at(survey, frame.primary.start_rva) : part;

        if (primary != part)
            part->head = primary ? primary->head : NO_PART;
    }
}

static void adopt_pieces(code_survey *survey)
{
    FOR_EACH_PART (survey, part) {
        FOR_EACH_INSTRUCTION_OF (survey, part, one) {
            code_part *target =
                survey_is_jump(one) ? survey_part_at(survey, one->target_rva) : NULL;
            code_part *head = head_of(survey, part);

            if (!target || target->head == part->head)
                continue;
            if (one->target_rva != target->start_rva && target->head != NO_PART &&
                (!head || (head == part && !part->symbol &&
                           !(survey->marks[part->start_rva] & MARK_ENTERED))))
                part->head = target->head;
            else if (head &&
                     (target->head == NO_PART || target->head == index_of(survey, target)) &&
                     is_piece(survey, target, head, one))
                target->head = part->head;
        }
    }
}

static void link_parts(code_survey *survey)
{
    FOR_EACH_PART (survey, part) {
        for (int i = 0; i < DEEPEST_TAIL && head_of(survey, part); i++)
            part->head = head_of(survey, part)->head;
    }
    for (size_t i = survey->parts.count; i-- > 0;) {
        code_part *part = &survey->parts.items[i], *head = head_of(survey, part);

        if (head && head->head != part->head)
            part->head = NO_PART;
        if (head && part->head != NO_PART && head != part) {
            part->next = head->next;
            head->next = i;
        }
    }
}

/* Only exception tables name a funclet, and it takes up its parent's frame at once. */
static bool is_funclet(const code_survey *survey, const code_part *head)
{
    const code_instruction *first = survey->instructions.items + head->first;

    if ((survey->marks[head->start_rva] & (MARK_LISTED | MARK_PINNED | MARK_BRANCHED)) !=
        MARK_LISTED)
        return false;
    for (size_t i = 0; i < head->count && i < LONGEST_LOOK && first[i].flow == FLOW_NEXT; i++)
        if (first[i].traits & CODE_COPIES_RDX)
            return true;
    return false;
}

/* That of an import, of an incremental link, or of Control Flow Guard. */
static bool is_thunk(const code_survey *survey, const code_part *head)
{
    const code_instruction *first = survey->instructions.items + head->first;

    if (first->flow == FLOW_JUMP)
        return !head->entry && !head->symbol;
    return first->flow == FLOW_SWITCH ||
           (first->flow == FLOW_TAIL_CALL && !head->entry && !head->source_file);
}

/* Whether the code reads a status flag that it has not written, as no compiled code does after a
 * call. Looks only along the straight path. */
static bool needs_flags(const code_survey *survey, uint32_t rva)
{
    unsigned written = 0;
    code_instruction one;

    for (int i = 0; i < LONGEST_LOOK && code_decode_one(survey->pe, rva, &one); i++) {
        if (one.flags_read & ~written)
            return true;
        written |= one.flags_written;
        if (written == 0xD7 || (one.flow > FLOW_PADDING && one.flow != FLOW_JUMP))
            break;
        rva = one.flow == FLOW_JUMP ? one.target_rva : rva + one.size;
    }
    return false;
}

static void doubt(code_part *head, nxp_skip_reason reason)
{
    if (head && !head->not_timed)
        head->not_timed = reason;
}

/* The convention is also that of the functions that it ends in. One that never returns has none. */
static void leave_to_own_convention(code_survey *survey, uint32_t rva, int depth)
{
    code_part *head = head_of(survey, survey_part_at(survey, rva));

    if (!head || head->left_alone || depth > DEEPEST_TAIL)
        return;
    FOR_EACH_PART_OF (survey, head, part) {
        FOR_EACH_INSTRUCTION_OF (survey, part, one) {
            if (!survey_is_exit(survey, part, one))
                continue;
            head->left_alone = NXP_SKIP_OWN_CONVENTION;
            if (one->target_rva)
                leave_to_own_convention(survey, one->target_rva, depth + 1);
        }
    }
}

bool survey_is_stack_probe(const code_survey *survey, const code_part *part,
                           const code_instruction *call)
{
    const nxp_pe_unwind *info = nxp_pe_unwind_of(&survey->pe->tables, part->entry);
    frame_state then, body;

    return info && call->rva - part->start_rva < info->prologue_size &&
           frames_read(survey->pe, part->entry, call->rva, &then) && body_of(survey, part, &body) &&
           then.size < body.size;
}

static void judge_call(code_survey *survey, const code_part *part, const code_instruction *call)
{
    const code_part *target = survey_part_at(survey, call->target_rva);
    code_part *callee = head_of(survey, target);

    if (!callee)
        return;
    if (call->target_rva != callee->start_rva)
        doubt(callee, NXP_SKIP_SHARED_CODE);
    if (survey_is_stack_probe(survey, part, call) || needs_flags(survey, call->rva + call->size))
        leave_to_own_convention(survey, call->target_rva, 0);
}

static void judge_jump(code_survey *survey, const code_part *part, const code_instruction *jump)
{
    const code_part *target = survey_part_at(survey, jump->target_rva);
    code_part *own = head_of(survey, part), *other = head_of(survey, target);

    if (target && !(survey->marks[jump->target_rva] & MARK_START)) {
        if (other)
            other->left_alone = NXP_SKIP_UNCLEAR_CODE;
        doubt(own, NXP_SKIP_SHARED_CODE);
    }
    if (own && own == other && !survey_is_exit(survey, part, jump))
        return;
    survey_set(survey, jump->target_rva, MARK_PINNED);
    if (!target && jump->target_rva == part->end_rva)
        return;
    if (!other || jump->target_rva != other->start_rva || needs_flags(survey, jump->target_rva)) {
        doubt(own, NXP_SKIP_SHARED_CODE);
        doubt(other, NXP_SKIP_SHARED_CODE);
    }
}

static bool runs_off_the_end(const code_survey *survey, const code_part *part)
{
    const code_instruction *first = survey->instructions.items + part->first;
    const code_part *next = survey_part_at(survey, part->end_rva);
    size_t count = part->count;

    while (count && first[count - 1].flow == FLOW_PADDING)
        count--;
    return count && (first[count - 1].flow == FLOW_NEXT || first[count - 1].flow == FLOW_BRANCH) &&
           !(first[count - 1].traits & CODE_IS_UNUSUAL) && !(next && next->head == part->head) &&
           !(part->entry && first[count - 1].flow == FLOW_BRANCH);
}

static void judge_part(code_survey *survey, code_part *head, const code_part *part)
{
    frame_state frame;

    if (!part->is_sound || !body_of(survey, part, &frame)) {
        head->left_alone = NXP_SKIP_UNCLEAR_CODE;
        return;
    }
    if (runs_off_the_end(survey, part)) {
        doubt(head, NXP_SKIP_SHARED_CODE);
        doubt(head_of(survey, survey_part_at(survey, part->end_rva)), NXP_SKIP_SHARED_CODE);
    }
    FOR_EACH_INSTRUCTION_OF (survey, part, one) {
        if (!part->entry && (one->flow == FLOW_CALL || one->traits & CODE_MOVES_STACK))
            head->left_alone = NXP_SKIP_NO_UNWIND_DATA;
        if (one->flow == FLOW_CALL && (!head->frame_size || frame.size < head->frame_size))
            head->frame_size = frame.size;
        if (one->flow == FLOW_CALL && frame.size < HOOK_FRAME)
            doubt(head, NXP_SKIP_NO_UNWIND_DATA);
    }
}

static bool takes_own_label(const code_survey *survey, const code_part *head,
                            const code_instruction *one)
{
    return one->traits & CODE_TAKES_ADDRESS && one->memory_rva != head->start_rva &&
           survey_marks(survey, one->memory_rva) & MARK_START &&
           head_of(survey, survey_part_at(survey, one->memory_rva)) == head;
}

/* A jump can be computed from a label's address. A leaf's cases can lie beyond where it seems to
 * end. */
static void judge_switches(const code_survey *survey, code_part *head)
{
    bool switches = false, has_cases = false, takes_label = false;

    FOR_EACH_PART_OF (survey, head, part) {
        FOR_EACH_INSTRUCTION_OF (survey, part, one) {
            switches |= one->flow == FLOW_SWITCH && !survey_is_exit(survey, part, one);
            takes_label |= takes_own_label(survey, head, one);
            has_cases |= one->rva != head->start_rva && survey->marks[one->rva] & MARK_CASE;
        }
    }
    if (switches && (!has_cases || takes_label || !head->entry))
        doubt(head, NXP_SKIP_UNCLEAR_JUMP);
}

void survey_find_functions(code_survey *survey)
{
    start_heads(survey);
    follow_chains(survey);
    adopt_pieces(survey);
    link_parts(survey);
    FOR_EACH_PART (survey, head) {
        if (head_of(survey, head) != head)
            continue;
        head->is_function =
            head->is_proven &&
            (!head->count || (!is_funclet(survey, head) && !is_thunk(survey, head)));
        FOR_EACH_PART_OF (survey, head, part)
            judge_part(survey, head, part);
        judge_switches(survey, head);
        if (!head->count)
            head->left_alone = NXP_SKIP_UNCLEAR_CODE;
        else if (needs_flags(survey, head->start_rva))
            head->left_alone = NXP_SKIP_OWN_CONVENTION;
    }
    FOR_EACH_PART (survey, part) {
        FOR_EACH_INSTRUCTION_OF (survey, part, one) {
            if (one->flow == FLOW_CALL)
                judge_call(survey, part, one);
            else if (survey_is_jump(one))
                judge_jump(survey, part, one);
        }
    }
}
