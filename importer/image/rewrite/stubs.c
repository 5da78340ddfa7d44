/* Writes a function's stub: the instructions that its plan moves, with their sites.
 *
 * The entry and exit sites stand where the frame does not, since only there is it the same for all
 * functions. The stub lowers rsp by the frame's size for each, so that the runtime sees what it
 * sees in a -profile build:
 *
 *     sub  rsp, FRAME
 *     mov  [rsp], r10          ; these four only where registers.c finds a need
 *     mov  [rsp+8], r11
 *     call hook                ; at the entry, after the room for a counter
 *     mov  r10, [rsp]
 *     mov  r11, [rsp+8]
 *     add  rsp, FRAME
 *
 * No return address is replaced, and no flag that compiled code could read. */
#include "image/rewrite/copy.h"

#include <string.h>

enum { OP_CALL = 0xE8, OP_JUMP = 0xE9, OP_TRAP = 0xCC, OP_SHORT_BRANCH = 0x70, OP_BRANCH = 0x80 };
enum { STUB_ALIGNMENT = 16, LARGEST_BYTE = 127 };

typedef struct {
    uint32_t end_offset; /* of a branch in the stub */
    const plan_step *target;
} pending_branch;

typedef struct {
    hooked_copy *copy;
    copy_procedure *procedure;
    function_plan *plan;
    ARRAY_OF(pending_branch) branches;
} stub_writer;

static uint32_t here(const stub_writer *self)
{
    return self->copy->stubs_rva + (uint32_t)self->copy->stubs.size;
}

static void emit(const stub_writer *self, const void *bytes, size_t size)
{
    buffer_append(&self->copy->stubs, bytes, size);
}

#define EMIT(self, text) emit(self, text, sizeof(text) - 1)

static void emit_distance(const stub_writer *self, uint32_t target_rva)
{
    emit(self, &(uint32_t){target_rva - (here(self) + 4)}, sizeof(uint32_t));
}

static void emit_transfer(const stub_writer *self, uint8_t opcode, uint32_t target_rva)
{
    emit(self, &opcode, 1);
    emit_distance(self, target_rva);
}

static const uint8_t *bytes_of(const stub_writer *self, const plan_step *step)
{
    return pe_bytes_at(self->copy->original, step->code->rva).data;
}

/* The frame before the step, as the original's unwind data and epilogues give it. */
static void read_state(const stub_writer *self, const plan_step *step, frame_state *state)
{
    const code_part *part = step->part;

    *state = (frame_state){.primary = {part->start_rva, part->end_rva, 0}};
    if (part->entry)
        frames_read(self->copy->original, part->entry, step->code->rva, state);
    if (!step->is_closing)
        return;
    *state = (frame_state){.primary = state->primary};
    for (; !step->is_exit; step++) {
        const uint8_t *last = bytes_of(self, step) + step->code->size - 1;

        frames_add_push(state, (*last & 7U) + (step->code->size > 1 && last[-1] & 1 ? 8 : 0));
    }
}

static void describe(const stub_writer *self, const plan_step *step)
{
    frame_state state;

    read_state(self, step, &state);
    unwind_describe(self->copy, self->procedure, &state,
                    copy_is_timed(self->procedure) && !step->is_closing);
}

static void emit_site(const stub_writer *self, nxp_entry_type type)
{
    hooked_copy *copy = self->copy;

    if (type == NXP_ENTRY_ENTER) {
        EMIT(self, NXP_ROOM_HEAD);
        emit(self, &self->procedure->stable_id, sizeof(uint32_t));
        EMIT(self, NXP_ROOM_TAIL);
    }
    *ARRAY_PUSH(&copy->sites) = (image_site){here(self), 0, type};
    self->procedure->site_count++;
    emit_transfer(self, OP_CALL, type == NXP_ENTRY_FLUSH ? copy->flush_hook_rva : copy->hook_rva);
}

static void emit_stack_move(const stub_writer *self, uint8_t operation)
{
    uint32_t size = self->procedure->frame_size;

    emit(self, (uint8_t[]){0x48, size > LARGEST_BYTE ? 0x81 : 0x83, operation}, 3);
    emit(self, &size, size > LARGEST_BYTE ? 4 : 1);
}

/* A gate in place of a return must look like a tail call, so it leads out of the function. */
static void emit_frameless_site(const stub_writer *self, const plan_step *step, nxp_entry_type type)
{
    enum { SUBTRACT = 0xEC, ADD = 0xC4 };
    frame_state state;

    read_state(self, step, &state);
    state = (frame_state){.primary = state.primary};
    unwind_describe(self->copy, self->procedure,
                    type == NXP_ENTRY_EXIT && step->has_gate && step->part->entry &&
                            here(self) == step->gate_to_rva
                        ? &(frame_state){0}
                        : &state,
                    false);
    if (self->procedure->frame_size) {
        emit_stack_move(self, SUBTRACT);
        frames_add_allocation(&state, self->procedure->frame_size);
        unwind_describe(self->copy, self->procedure, &state, false);
    }
    if (self->procedure->head->keeps_registers)
        EMIT(self, "\x4C\x89\x14\x24\x4C\x89\x5C\x24\x08");
    emit_site(self, type);
    if (self->procedure->head->keeps_registers)
        EMIT(self, "\x4C\x8B\x14\x24\x4C\x8B\x5C\x24\x08");
    if (self->procedure->frame_size)
        emit_stack_move(self, ADD);
}

/* Beside a call of an import, r10, r11 and the flags hold nothing. */
static void emit_any_site(const stub_writer *self, const plan_step *step, nxp_entry_type type)
{
    if (type == NXP_ENTRY_ENTER || type == NXP_ENTRY_EXIT) {
        emit_frameless_site(self, step, type);
        return;
    }
    describe(self, step);
    if (type == NXP_ENTRY_FLUSH && step->terminates) {
        EMIT(self, "\x48\xB8"); /* mov rax */
        emit(self, &(uint64_t){NXP_FLUSH_TERMINATES}, sizeof(uint64_t));
    }
    emit_site(self, type);
}

static uint8_t condition_of(const stub_writer *self, const plan_step *step)
{
    return bytes_of(self, step)[step->code->distance_at - 1] & 15U;
}

static void emit_conditional_exit(const stub_writer *self, const plan_step *step)
{
    byte_buffer *stubs = &self->copy->stubs;

    describe(self, step);
    emit(self, (uint8_t[]){OP_SHORT_BRANCH | (condition_of(self, step) ^ 1U), 0}, 2);

    size_t start = stubs->size;
    emit_frameless_site(self, step, NXP_ENTRY_EXIT);
    describe(self, step);
    emit_transfer(self, OP_JUMP, step->code->target_rva);
    stubs->data[start - 1] = (char)(stubs->size - start);
}

static void emit_instruction(stub_writer *self, const plan_step *step)
{
    const code_instruction *one = step->code;
    const plan_step *target = step->target == NO_STEP ? NULL : &self->plan->items[step->target];

    describe(self, step);
    if (!one->target_rva) {
        emit(self, bytes_of(self, step), one->size);
        if (one->distance_at)
            memcpy(self->copy->stubs.data + self->copy->stubs.size - one->size + one->distance_at,
                   &(uint32_t){one->memory_rva - here(self)}, sizeof(uint32_t));
        return;
    }
    if (one->flow == FLOW_BRANCH)
        EMIT(self, "\x0F");
    emit_transfer(self,
                  one->flow == FLOW_BRANCH ? OP_BRANCH | condition_of(self, step)
                  : one->flow == FLOW_CALL ? OP_CALL
                                           : OP_JUMP,
                  one->target_rva);
    if (target && target->is_moved)
        *ARRAY_PUSH(&self->branches) = (pending_branch){(uint32_t)self->copy->stubs.size, target};
}

static void emit_step(stub_writer *self, plan_step *step)
{
    const code_instruction *one = step->code;
    bool goes_on = step + 1 < self->plan->items + self->plan->count && step[1].is_fallen_into;

    step->gate_to_rva = here(self);
    if (step->arrival_site)
        emit_any_site(self, step, step->arrival_site);
    step->moved_rva = here(self);
    if (step->site && one->flow == FLOW_BRANCH) {
        emit_conditional_exit(self, step);
    } else {
        if (step->site)
            emit_any_site(self, step, step->site);
        emit_instruction(self, step);
    }
    if (survey_ends_flow(one) || (goes_on && step[1].is_moved))
        return;
    if (goes_on)
        describe(self, step + 1);
    emit_transfer(self, OP_JUMP, one->rva + one->size);
}

static void set_distance(void *end, uint32_t end_rva, uint32_t target_rva)
{
    memcpy((char *)end - sizeof(uint32_t), &(uint32_t){target_rva - end_rva}, sizeof(uint32_t));
}

static void change_original(const stub_writer *self, const plan_step *step)
{
    const code_instruction *one = step->code;
    const plan_step *target = step->target == NO_STEP ? NULL : &self->plan->items[step->target];

    if (step->has_gate) {
        uint8_t *gate = copy_at(self->copy, one->rva, GATE_SIZE);

        *gate = OP_JUMP;
        set_distance(gate + GATE_SIZE, one->rva + GATE_SIZE, step->gate_to_rva);
    } else if (!step->is_moved && target && target->is_moved && plan_is_far(one)) {
        set_distance((char *)copy_at(self->copy, one->rva, one->size) + one->size,
                     one->rva + one->size, target->moved_rva);
    }
}

/* Without its other gates, a function runs its own code again from the end of its entry's stub.
 * That fails if a branch leads into the entry's gate, and would lose a flush site. */
static void list_exit_gates(const stub_writer *self)
{
    const plan_step *steps = self->plan->items, *end = steps + self->plan->count;
    uint32_t entry_rva = self->procedure->head->start_rva;

    for (const plan_step *step = steps; step < end; step++)
        if (step->site == NXP_ENTRY_FLUSH ||
            (step->target != NO_STEP && step->code->target_rva - entry_rva < GATE_SIZE))
            return;
    for (const plan_step *step = steps; step < end; step++) {
        if (!step->has_gate || step->code->rva == entry_rva)
            continue;
        buffer_append(&self->copy->exit_gates, &step->code->rva, sizeof step->code->rva);
        buffer_append(&self->copy->exit_gates, bytes_of(self, step), GATE_SIZE);
    }
}

void stubs_add(hooked_copy *copy, copy_procedure *procedure, function_plan *plan)
{
    stub_writer self = {copy, procedure, plan, {0}};

    while (copy->stubs.size % STUB_ALIGNMENT)
        buffer_append_char(&copy->stubs, (char)OP_TRAP);
    procedure->first_site = copy->sites.count;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->items[i].is_moved)
            emit_step(&self, &plan->items[i]);
    unwind_end(copy);
    for (size_t i = 0; i < self.branches.count; i++) {
        const pending_branch *branch = &self.branches.items[i];

        set_distance(copy->stubs.data + branch->end_offset, copy->stubs_rva + branch->end_offset,
                     branch->target->moved_rva);
    }
    for (size_t i = 0; i < plan->count; i++)
        change_original(&self, &plan->items[i]);
    list_exit_gates(&self);
    ARRAY_FREE(&self.branches);
}
