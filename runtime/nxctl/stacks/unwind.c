/* RtlVirtualUnwind reads its own process. So it is given our copy of each image, and before each
 * step the registers that point into the thread's stack are moved to our copy of that. */
#include "stacks/unwind.h"

#include "nxp_image.h"
#include "nxp_thunks.h"
#include "stacks/epilogue.h"
#include "stacks/instruction.h"

#include <string.h>

enum { LONGEST_EPILOGUE = 32 };
enum { OP_NOP = 0x90, OP_RETURN = 0xC3, OP_JUMP = 0xE9, OP_JUMP_SHORT = 0xEB, OP_GROUP = 0xFF };

/* In the order of their encoding, which is that of CONTEXT. */
static DWORD64 *register_at(CONTEXT *context, unsigned number)
{
    return (DWORD64 *)((char *)context + offsetof(CONTEXT, Rax)) + number;
}

static void point_into_copy(CONTEXT *context, const stack_copy *copy)
{
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++) {
        DWORD64 *value = register_at(context, i);

        if (*value - copy->context.Rsp < copy->size)
            *value = *value - copy->context.Rsp + (uint64_t)copy->bytes;
    }
}

static bool is_in_copy(const stack_copy *copy, uint64_t address)
{
    return copy->size >= sizeof address &&
           address - (uint64_t)copy->bytes <= copy->size - sizeof address;
}

/* The unwinder decodes the code at the address, to see whether it is in an epilogue. Wine's takes
 * no tail call for one, and follows `for (;;);` for ever. So for the one step, a jump that ends a
 * series of pops is replaced in our copy by a return or a no-op. Returns the byte to replace. */
static uint8_t *find_jump(remote_image *image, const unwound_frame *frame, uint8_t *replacement)
{
    uint8_t *first = image_at(image, frame->rva, LONGEST_EPILOGUE + 8), *code = first;
    int32_t distance = 0;

    /* A return address is in the body, or at the start of an epilogue, which is as good. */
    *replacement = OP_NOP;
    if (!first || frame->is_return)
        return first;
    if ((code[0] & 0xF8) == 0x48 && (code[1] == 0x81 || code[1] == 0x83) && code[2] == 0xC4)
        return first; /* add rsp: the whole frame still stands */
    while (code < first + LONGEST_EPILOGUE && (code[code[0] == 0x41] & 0xF8) == 0x58)
        code += 1 + (code[0] == 0x41);

    bool has_rex = (code[0] & 0xF8) == 0x48;
    if (code[has_rex] == OP_GROUP && (code[has_rex + 1] & 0x38) == 0x20 &&
        (has_rex || code[1] == 0x25)) {
        *replacement = OP_RETURN;
        return code;
    }
    if (code[0] != OP_JUMP && code[0] != OP_JUMP_SHORT)
        return NULL;
    memcpy(&distance, code + 1, sizeof distance);

    uint32_t target = (uint32_t)(code - image->copy) +
                      (code[0] == OP_JUMP ? 5 + (uint32_t)distance : 2 + (uint32_t)(int8_t)code[1]);
    const nxp_pe_function *entry = nxp_pe_function_at(&image->pe, target);
    if (code > first || !entry ||
        (target == nxp_pe_function_start(&image->pe, entry) && target != frame->function_rva))
        *replacement = OP_RETURN;
    return code;
}

/* Wrong unwind data, or a register that points anywhere, makes the unwinder fault. */
static bool step(remote_image *image, const unwound_frame *frame, const nxp_pe_function *entry,
                 CONTEXT *context)
{
    uint8_t replacement = 0;
    uint8_t *jump = find_jump(image, frame, &replacement);
    uint8_t original = jump ? *jump : 0;
    void *handler_data = NULL;
    DWORD64 establisher = 0;
    volatile bool ok = false;

    if (jump)
        *jump = replacement;
    context->Rip = (uint64_t)image->copy + frame->rva;
    __try {
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, (uint64_t)image->copy, context->Rip,
                         (RUNTIME_FUNCTION *)entry, context, &handler_data, &establisher, NULL);
        ok = true;
    } __except (EXCEPTION_EXECUTE_HANDLER) {
    }
    if (jump)
        *jump = original;
    return ok;
}

/* Recognises `call rbx` and the like, before a return address. */
static uint64_t called_register(remote_image *image, uint32_t rva, CONTEXT *context)
{
    const uint8_t *code = image_at(image, rva - 3, 3);

    if (!code || code[1] != OP_GROUP || (code[2] & 0xF8) != 0xD0)
        return 0;

    unsigned number = (code[2] & 7U) + (code[0] == 0x41 ? 8 : 0);
    return KEPT_BY_CALLEE >> number & 1 ? *register_at(context, number) : 0;
}

/* Returns false if a return address leads to no code, and so is none. */
static bool locate(module_list *modules, CONTEXT *context, uint64_t now, unwound_frame *frame,
                   const nxp_pe_function **entry)
{
    uint64_t address = context->Rip - frame->is_return;

    frame->module = modules_find(modules, address, now);
    frame->is_thunk = !frame->module && modules_is_thunk(modules, address);
    if (!frame->module)
        return !frame->is_return || frame->is_thunk;

    remote_image *image = &frame->module->image;
    uint32_t rva = (uint32_t)(address - image->base);
    const nxp_pe_section *section = image_section_at(image, rva);
    frame->rva = rva + frame->is_return;
    *entry = nxp_pe_function_at(&image->pe, rva);
    if (*entry)
        frame->function_rva = nxp_pe_function_start(&image->pe, *entry);
    if (!frame->is_return)
        return true;
    frame->called = called_register(image, frame->rva, context);
    return section && section->flags & NXP_PE_EXECUTABLE;
}

/* Whether the instruction before the address can be a call. A hook's may have been switched off. */
static bool follows_call(remote_image *image, uint32_t rva)
{
    enum { LONGEST_CALL = 7 };
    const uint8_t *code = image_at(image, rva - LONGEST_CALL, LONGEST_CALL + INSTRUCTION_ROOM);
    instruction call;

    for (uint32_t length = 2; code && length <= LONGEST_CALL; length++) {
        const uint8_t *first = code + LONGEST_CALL - length;

        if ((length == NXP_SITE_SIZE && (*first == NXP_SITE_ON || *first == NXP_SITE_OFF)) ||
            (*first == OP_GROUP && instruction_decode(first, &call) && (call.reg & 7) == 2 &&
             call.length == length))
            return true;
    }
    return false;
}

/* A return address that no call left is either a stale value, after a wrong step, or the first of a
 * fiber that was made by hand: it leads to the routine that ends the fiber.
 *
 * Windows calls back in its own ways, and the sites of hooks change. Other code can be patched too,
 * so a described step is believed if it leads into the body of a function that has a frame. */
static bool was_left_by_call(const unwound_frame *frame, const nxp_pe_function *entry,
                             const unwound_frame *callee, bool is_described)
{
    remote_image *image = &frame->module->image;
    const nxp_pe_unwind *info = nxp_pe_unwind_of(&image->pe, entry);

    return frame->module->is_system || !callee->module ||
           (is_described && info && unwind_has_frame(info) && frame->rva < entry->end_rva) ||
           follows_call(image, frame->rva) ||
           image_section_is(image_section_at(&callee->module->image, callee->rva),
                            NXP_CODE_SECTION);
}

static bool return_through(uint64_t slot, const stack_copy *copy, CONTEXT *context)
{
    if (!is_in_copy(copy, slot))
        return false;
    memcpy(&context->Rip, (const void *)slot, sizeof context->Rip);
    context->Rsp = slot + sizeof context->Rip;
    return true;
}

static bool step_without_data(const unwound_frame *frame, const stack_copy *copy, CONTEXT *context)
{
    static const frame_layout leaf = {.base = REGISTER_RSP};
    remote_image *image = &frame->module->image;
    const frame_layout *layout =
        frame->rva < image->size ? epilogue_find(image, frame->rva, frame->is_return) : &leaf;

    if (!layout)
        return false;

    uint64_t base = *register_at(context, layout->base),
             slot = base + (uint64_t)layout->return_slot;
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++) {
        uint64_t saved = base + (uint64_t)layout->slots[i];

        if (layout->saved >> i & 1 && is_in_copy(copy, saved))
            memcpy(register_at(context, i), (const void *)saved, sizeof(DWORD64));
    }
    return return_through(slot, copy, context);
}

static bool step_over_thunk(const module_list *modules, const stack_copy *copy, CONTEXT *context)
{
    uint64_t offset = context->Rip - modules->thunks;
    bool has_frame =
        offset > NXP_THUNKS_PROLOGUE && offset < NXP_THUNKS_FIRST && offset != NXP_THUNKS_RETURN;
    uint64_t slot = context->Rsp + (has_frame ? NXP_THUNK_FRAME_SIZE : 0);

    return return_through(slot, copy, context);
}

/* Where a copy was cut short, a frame register can point beyond it. The fault would be slow. */
static bool is_beyond_copy(const unwound_frame *frame, const nxp_pe_unwind *info,
                           const stack_copy *copy, CONTEXT *context)
{
    return frame->is_return && info->frame_register &&
           frame->rva - frame->function_rva > info->prologue_size &&
           !is_in_copy(copy, *register_at(context, info->frame_register));
}

void unwind_stack(module_list *modules, const stack_copy *copy, uint64_t now, unwound_stack *stack)
{
    CONTEXT context = copy->context;
    bool is_return = false;
    bool is_described = false; /* unwind data gave the last frame's size, and it was not 0 */

    stack->count = 0;
    stack->is_partial = true;
    point_into_copy(&context, copy);
    while (stack->count < NXP_SAMPLE_MAX_DEPTH) {
        unwound_frame frame = {.stack_pointer =
                                   context.Rsp - (uint64_t)copy->bytes + copy->context.Rsp,
                               .is_return = is_return};
        const nxp_pe_function *entry = NULL;
        uint64_t before = context.Rsp;

        if (!locate(modules, &context, now, &frame, &entry))
            return;
        if (frame.is_thunk) {
            if (!stack->count)
                stack->frames[stack->count++] = frame;
            if (!step_over_thunk(modules, copy, &context))
                return;
            is_return = is_described = true;
            continue;
        }
        if (is_return &&
            !was_left_by_call(&frame, entry, &stack->frames[stack->count - 1], is_described)) {
            stack->is_partial = !is_described;
            return;
        }
        stack->frames[stack->count++] = frame;
        if (!frame.module || !is_in_copy(copy, before))
            return;

        remote_image *image = &frame.module->image;
        const nxp_pe_unwind *info = frame.function_rva ? nxp_pe_unwind_of(&image->pe, entry) : NULL;
        if (entry ? !info || is_beyond_copy(&frame, info, copy, &context) ||
                        !step(image, &frame, entry, &context)
                  : !step_without_data(&frame, copy, &context))
            return;
        is_described = info && unwind_has_frame(info);

        /* After an exception's frame, the stack pointer is a saved one, and Rip was interrupted. */
        is_return = context.Rsp - copy->context.Rsp >= copy->size;
        point_into_copy(&context, copy);
        if (context.Rsp <= before || !is_in_copy(copy, context.Rsp - sizeof context.Rip))
            return;
        if (!context.Rip) { /* nothing calls the first function of a thread or fiber */
            stack->is_partial = !frame.module->is_system && !is_described;
            return;
        }
    }
}
