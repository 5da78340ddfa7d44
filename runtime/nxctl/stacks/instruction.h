/* Takes an x86-64 instruction apart, just far enough to find its length and its operands. */
#ifndef SAMPLER_INSTRUCTION_H
#define SAMPLER_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

/* Decoding can look at this many bytes, which is more than an instruction has. */
enum { INSTRUCTION_ROOM = 32 };
enum { REGISTER_RSP = 4, REGISTER_NONE = 16 };
enum { REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };

typedef struct {
    uint32_t length;
    uint32_t opcode; /* its last byte, plus 0x100 after 0F, 0x200 after 0F 38, 0x300 after 0F 3A */
    uint8_t rex;     /* or 0 */
    uint8_t reg;  /* ModRM's first operand, or REGISTER_NONE; the low bits can extend the opcode */
    uint8_t rm;   /* its second, if that is a register */
    uint8_t base; /* if the second is just [base + displacement] */
    int32_t displacement, immediate;
} instruction;

/* False for most bytes that are no instruction. */
bool instruction_decode(const uint8_t code[INSTRUCTION_ROOM], instruction *out);

#endif
