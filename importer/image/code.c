/* Finds a function's instructions.
 *
 * A function can hold data: a jump table at its end, or bytes that inline assembly jumps over. So
 * decoding follows direct control flow first. What is left is reached by a switch or an exception,
 * and is taken as code wherever it decodes and fits between the instructions already found. */
#include "image/code.h"

#include "support/memory.h"

#include <Zydis/Zydis.h>
#include <string.h>

typedef struct {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} decoded;

enum { BYTE_UNKNOWN, BYTE_FIRST, BYTE_LATER };

typedef struct {
    code_function *function;
    uint32_t size;              /* of the code, without its jump tables */
    uint8_t *marks;             /* a BYTE_ value for each byte */
    ARRAY_OF(uint32_t) pending; /* offsets that jumps lead to */
} code_walk;

static bool decode(const uint8_t *bytes, size_t size, decoded *out)
{
    ZydisDecoder decoder;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder, bytes, size, &out->instruction, out->operands));
}

static code_flow flow_of(const ZydisDecodedInstruction *instruction, bool direct)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
        return FLOW_PADDING;
    case ZYDIS_MNEMONIC_CALL:
        return FLOW_CALL;
    case ZYDIS_MNEMONIC_RET:
        return FLOW_RETURN;
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
        return FLOW_TRAP;
    case ZYDIS_MNEMONIC_JMP:
        /* Win64 marks the indirect jump that ends an epilogue with REX.W. */
        return direct ? FLOW_JUMP : instruction->raw.rex.W ? FLOW_TAIL_CALL : FLOW_SWITCH;
    default:
        return direct ? FLOW_BRANCH : FLOW_NEXT;
    }
}

static uint8_t status_flags(uint32_t flags)
{
    enum { ALL_BUT_OVERFLOW = 0xD5, OVERFLOW_HERE = 2 };

    return (flags & ALL_BUT_OVERFLOW) | (flags & ZYDIS_CPUFLAG_OF ? OVERFLOW_HERE : 0);
}

static bool is_unusual(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->meta.category) {
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_IO:
    case ZYDIS_CATEGORY_IOSTRINGOP:
    case ZYDIS_CATEGORY_SYSCALL:
        return true;
    case ZYDIS_CATEGORY_RET:
        return instruction->opcode != 0xC3;
    case ZYDIS_CATEGORY_COND_BR: /* loop, jrcxz and xbegin have no long form */
        return (instruction->opcode & 0xF0) != 0x70 && (instruction->opcode & 0xF0) != 0x80;
    default:
        return instruction->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED ||
               instruction->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR;
    }
}

static bool may_fault_in_arithmetic(const ZydisDecodedInstruction *instruction)
{
    return instruction->mnemonic == ZYDIS_MNEMONIC_DIV ||
           instruction->mnemonic == ZYDIS_MNEMONIC_IDIV ||
           instruction->meta.isa_ext == ZYDIS_ISA_EXT_X87 ||
           (instruction->meta.exception_class != ZYDIS_EXCEPTION_CLASS_NONE &&
            instruction->meta.category != ZYDIS_CATEGORY_DATAXFER);
}

static bool is_register(const ZydisDecodedOperand *operand, ZydisRegister wanted)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value == wanted;
}

static uint8_t traits_of(const decoded *one, code_flow flow)
{
    const ZydisDecodedInstruction *instruction = &one->instruction;
    const ZydisDecodedOperand *operands = one->operands;
    bool is_lea = instruction->mnemonic == ZYDIS_MNEMONIC_LEA;
    unsigned traits = is_lea ? CODE_TAKES_ADDRESS : 0;

    for (size_t i = 0; i < instruction->operand_count && flow != FLOW_PADDING; i++) {
        bool is_memory = operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY;

        if (is_memory && !is_lea &&
            (operands[i].mem.base != ZYDIS_REGISTER_RSP || operands[i].mem.index))
            traits |= CODE_MAY_FAULT;
        if (is_memory && operands[i].mem.base == ZYDIS_REGISTER_EIP)
            traits |= CODE_IS_UNUSUAL;
        if (flow == FLOW_NEXT && is_register(&operands[i], ZYDIS_REGISTER_RSP) &&
            operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            traits |= CODE_MOVES_STACK;
    }
    if (instruction->mnemonic == ZYDIS_MNEMONIC_POP && (instruction->opcode & 0xF8) == 0x58)
        traits |= CODE_POPS;
    if (is_unusual(instruction) || flow == FLOW_TRAP)
        traits |= CODE_IS_UNUSUAL;
    if (may_fault_in_arithmetic(instruction))
        traits |= CODE_MAY_FAULT;
    if ((is_lea || instruction->mnemonic == ZYDIS_MNEMONIC_MOV) &&
        is_register(&operands[0], ZYDIS_REGISTER_RBP) &&
        (is_lea ? operands[1].mem.base == ZYDIS_REGISTER_RDX
                : is_register(&operands[1], ZYDIS_REGISTER_RDX)))
        traits |= CODE_COPIES_RDX;
    return (uint8_t)traits;
}

static uint8_t scratch_bit(ZydisRegister part)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);

    return whole == ZYDIS_REGISTER_R10 ? 1 : whole == ZYDIS_REGISTER_R11 ? 2 : 0;
}

static void describe_scratch(const decoded *one, code_instruction *out)
{
    ZydisMnemonic mnemonic = one->instruction.mnemonic;

    for (size_t i = 0; i < one->instruction.operand_count && out->flow != FLOW_PADDING; i++) {
        const ZydisDecodedOperand *operand = &one->operands[i];

        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            out->scratch_read |= scratch_bit(operand->mem.base) | scratch_bit(operand->mem.index);
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
            continue;
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            out->scratch_read |= scratch_bit(operand->reg.value);
        if (operand->actions & ZYDIS_OPERAND_ACTION_WRITE && operand->size >= 32)
            out->scratch_written |= scratch_bit(operand->reg.value);
    }
    if ((mnemonic == ZYDIS_MNEMONIC_XOR || mnemonic == ZYDIS_MNEMONIC_SBB) &&
        out->scratch_written && is_register(&one->operands[1], one->operands[0].reg.value))
        out->scratch_read = 0;
}

static bool describe(const uint8_t *bytes, size_t size, uint32_t rva, code_instruction *out)
{
    decoded one;
    bool direct = false;

    if (!decode(bytes, size, &one))
        return false;
    *out = (code_instruction){.rva = rva, .size = one.instruction.length};
    for (size_t i = 0; i < one.instruction.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &one.operands[i];

        if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative) {
            out->target_rva = rva + out->size + (uint32_t)operand->imm.value.u;
            out->distance_at = one.instruction.raw.imm[0].offset;
            direct = true;
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
                   operand->mem.base == ZYDIS_REGISTER_RIP) {
            out->memory_rva = rva + out->size + (uint32_t)operand->mem.disp.value;
            out->distance_at = one.instruction.raw.disp.offset;
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.scale == 4) {
            out->table_rva = (uint32_t)operand->mem.disp.value;
        }
    }
    out->flow = flow_of(&one.instruction, direct);
    out->traits = traits_of(&one, out->flow);
    describe_scratch(&one, out);

    const ZydisAccessedFlags *flags = one.instruction.cpu_flags;
    if (flags) {
        out->flags_read = status_flags(flags->tested);
        out->flags_written =
            status_flags(flags->modified | flags->set_0 | flags->set_1 | flags->undefined);
    }
    return true;
}

bool code_decode_one(const pe_image *image, uint32_t rva, code_instruction *instruction)
{
    byte_cursor bytes = pe_bytes_at(image, rva);

    return !bytes.failed && describe(bytes.data, bytes.size, rva, instruction);
}

/* A jump table holds 32-bit distances back to the cases. A label's address leads to code instead,
 * and such a small negative number is no instruction that a compiler writes. */
static bool is_jump_table(const code_walk *walk, uint32_t offset)
{
    byte_cursor table = cursor_make(walk->function->bytes, walk->size);

    cursor_seek(&table, offset);
    uint32_t distance = 0 - cursor_u32(&table);
    return offset % 4 == (0 - walk->function->range.start_rva) % 4 && distance > 0 &&
           distance <= offset && walk->marks[offset] == BYTE_UNKNOWN;
}

static bool claim(code_walk *walk, uint32_t offset, code_instruction *instruction)
{
    uint32_t start = walk->function->range.start_rva;

    if (!describe(walk->function->bytes + offset, walk->size - offset, start + offset, instruction))
        return false;
    for (size_t i = 0; i < instruction->size; i++)
        if (walk->marks[offset + i] != BYTE_UNKNOWN)
            return false;
    memset(walk->marks + offset, BYTE_LATER, instruction->size);
    walk->marks[offset] = BYTE_FIRST;
    *ARRAY_PUSH(&walk->function->instructions) = *instruction;

    if (instruction->flow != FLOW_CALL && instruction->target_rva - start < walk->size)
        *ARRAY_PUSH(&walk->pending) = instruction->target_rva - start;
    if (is_jump_table(walk, instruction->memory_rva - start))
        walk->size = instruction->memory_rva - start;
    return true;
}

/* Decodes all that direct flow reaches. Returns the offset past the first failure, or 0. */
static uint32_t follow(code_walk *walk, uint32_t root)
{
    uint32_t failure = 0;

    *ARRAY_PUSH(&walk->pending) = root;
    while (walk->pending.count) {
        uint32_t offset = walk->pending.items[--walk->pending.count];
        code_instruction instruction = {.flow = FLOW_NEXT};

        while (offset < walk->size && walk->marks[offset] != BYTE_FIRST &&
               instruction.flow <= FLOW_BRANCH) {
            if (!claim(walk, offset, &instruction)) {
                failure = failure ? failure : offset + 1;
                break;
            }
            offset += instruction.size;
        }
    }
    return failure;
}

static void follow_the_rest(code_walk *walk)
{
    code_function *function = walk->function;

    for (uint32_t offset = 0; offset < walk->size; offset++) {
        size_t known = function->instructions.count;

        if (walk->marks[offset] != BYTE_UNKNOWN || !follow(walk, offset))
            continue;
        /* It was data. The marks stay, so that no byte is decoded twice. */
        function->instructions.count = known;
        while (offset + 1 < walk->size && walk->marks[offset + 1] == BYTE_UNKNOWN)
            offset++;
    }
}

static int compare_instructions(const void *a, const void *b)
{
    return COMPARE(((const code_instruction *)a)->rva, ((const code_instruction *)b)->rva);
}

code_instruction *code_at(const code_function *function, uint32_t rva)
{
    code_instruction key = {.rva = rva};

    return ARRAY_FIND(&function->instructions, &key, compare_instructions);
}

static void mark_targets(code_function *function)
{
    for (size_t i = 0; i < function->instructions.count; i++) {
        const code_instruction *jump = &function->instructions.items[i];
        code_instruction *target = jump->target_rva ? code_at(function, jump->target_rva) : NULL;

        if (target && jump->flow != FLOW_CALL)
            target->is_target = true;
    }
}

bool code_decode(const pe_image *image, uint32_t rva, code_function *function)
{
    pe_function range = {0};

    *function = (code_function){0};
    return pe_function_at(image, rva, &range) && code_decode_range(image, range, function);
}

bool code_decode_range(const pe_image *image, pe_function range, code_function *function)
{
    uint32_t rva = range.start_rva;
    const pe_section *section = pe_section_at(image, rva);
    byte_cursor bytes = pe_bytes_at(image, rva);

    *function = (code_function){.range = range};
    if (!rva || !section || !section->executable || range.end_rva <= rva)
        return false;

    code_walk walk = {.function = function, .size = function->range.end_rva - rva};
    if (!(function->bytes = cursor_bytes(&bytes, walk.size)))
        return false;
    walk.marks = memory_alloc(walk.size, 1);
    uint32_t failure = follow(&walk, 0);
    function->undecodable_rva = failure ? rva + failure - 1 : 0;
    follow_the_rest(&walk);
    ARRAY_SORT(&function->instructions, compare_instructions);
    mark_targets(function);
    ARRAY_FREE(&walk.pending);
    free(walk.marks);
    return true;
}

void code_free(code_function *function)
{
    ARRAY_FREE(&function->instructions);
}

void code_format(const code_function *function, const code_instruction *instruction,
                 byte_buffer *text)
{
    static const struct {
        ZydisFormatterProperty property;
        int value;
    } settings[] = {
        {ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE},
        {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED},
        {ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED},
        {ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED},
    };
    const uint8_t *bytes = function->bytes + (instruction->rva - function->range.start_rva);
    ZydisFormatter formatter;
    decoded one;
    char line[256] = "";

    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        ZydisFormatterSetProperty(&formatter, settings[i].property,
                                  (ZyanUPointer)settings[i].value);
    if (decode(bytes, instruction->size, &one))
        ZydisFormatterFormatInstruction(&formatter, &one.instruction, one.operands,
                                        one.instruction.operand_count_visible, line, sizeof line,
                                        instruction->rva, NULL);
    buffer_append_text(text, line);
}
