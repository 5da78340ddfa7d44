/* One function's machine code, split into instructions with Zydis. */
#ifndef IMAGE_CODE_H
#define IMAGE_CODE_H

#include "image/pe.h"
#include "support/buffer.h"

typedef enum {
    FLOW_NEXT,
    FLOW_PADDING, /* a nop */
    FLOW_CALL,
    FLOW_BRANCH, /* conditional */
    FLOW_JUMP,
    FLOW_SWITCH,    /* an indirect jump within the function */
    FLOW_TAIL_CALL, /* an indirect jump out of it */
    FLOW_RETURN,
    FLOW_TRAP,
} code_flow;

typedef enum {
    CODE_TAKES_ADDRESS = 1, /* lea */
    CODE_MOVES_STACK = 2,   /* other than as a call or a return does */
    CODE_POPS = 4,          /* a general register */
    CODE_MAY_FAULT = 8,     /* other than by overflowing the stack */
    CODE_IS_UNUSUAL = 16, /* it is privileged, traps, or cannot be rewritten for another address */
    CODE_COPIES_RDX = 32, /* into rbp, as a funclet takes up its parent's frame */
} code_trait;

typedef struct {
    uint32_t rva;
    uint32_t target_rva; /* of a direct call or jump, or 0 */
    uint32_t memory_rva; /* of a rip-relative operand, or 0 */
    uint32_t table_rva;  /* the constant in [base + index*4 + constant], or 0 */
    uint8_t size;
    uint8_t distance_at; /* where the bytes that give target_rva or memory_rva begin */
    uint8_t traits;      /* code_trait */
    uint8_t flags_read, flags_written;     /* a bit for each status flag */
    uint8_t scratch_read, scratch_written; /* 1 for r10, 2 for r11; written means wholly */
    code_flow flow;
    bool is_target; /* some jump in this function leads here */
} code_instruction;

typedef struct {
    pe_function range;
    const uint8_t *bytes;                    /* borrowed from the image */
    ARRAY_OF(code_instruction) instructions; /* by address; data leaves gaps */
    uint32_t undecodable_rva; /* where a path from the entry met no instruction, or 0 */
} code_function;

/* Fails if the function table has no such function in executable bytes. Free it either way. */
bool code_decode(const pe_image *image, uint32_t rva, code_function *function);
/* The same for code that the function table need not have. */
bool code_decode_range(const pe_image *image, pe_function range, code_function *function);
void code_free(code_function *function);

/* The instruction that starts at `rva`, or NULL. */
code_instruction *code_at(const code_function *function, uint32_t rva);
/* Decodes the one instruction at `rva`. */
bool code_decode_one(const pe_image *image, uint32_t rva, code_instruction *instruction);
/* Appends it in Intel syntax, with RVAs for addresses. */
void code_format(const code_function *function, const code_instruction *instruction,
                 byte_buffer *text);

#endif
