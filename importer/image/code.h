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

typedef struct {
    uint32_t rva;
    uint32_t target_rva; /* of a direct call or jump, or 0 */
    uint32_t memory_rva; /* of a rip-relative operand, or 0 */
    uint8_t size;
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
const code_instruction *code_at(const code_function *function, uint32_t rva);
/* Decodes the one instruction at `rva`. */
bool code_decode_one(const pe_image *image, uint32_t rva, code_instruction *instruction);
/* Appends it in Intel syntax, with RVAs for addresses. */
void code_format(const code_function *function, const code_instruction *instruction,
                 byte_buffer *text);

#endif
