/* The tables follow the opcode maps in volume 2, appendix A, of Intel's manual. */
#include "stacks/instruction.h"

#include <string.h>

enum { LONGEST_INSTRUCTION = 15 };

/* What follows each opcode:
 *   .  nothing        m  ModRM           p  it is a prefix        x  it is not valid
 *   b  a byte         B  ModRM and that  w  two bytes             e  three bytes
 *   z  two or four    Z  ModRM and that  v  two, four or eight    a  an address
 *   t  ModRM, and for `test` an immediate                         V  the rest of a VEX or EVEX
 * prefix
 */
static const char forms[2][257] = {"mmmmbzxxmmmmbzx."
                                   "mmmmbzxxmmmmbzxx"
                                   "mmmmbzpxmmmmbzpx"
                                   "mmmmbzpxmmmmbzpx"
                                   "pppppppppppppppp"
                                   "................"
                                   "xxVmppppzZbB...."
                                   "bbbbbbbbbbbbbbbb"
                                   "BZxBmmmmmmmmmmmm"
                                   "..........x....."
                                   "aaaa....bz......"
                                   "bbbbbbbbvvvvvvvv"
                                   "BBw.VVBZe.w..bx."
                                   "mmmmxxx.mmmmmmmm"
                                   "bbbbbbbbzzxb...."
                                   "p.pp..tt......mm",

                                   "mmmmx.....x.xm.B"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmxxxxmmmmmmmm"
                                   "......x..x.xxxxx"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "BBBBmmm.mmmmmmmm"
                                   "zzzzzzzzzzzzzzzz"
                                   "mmmmmmmmmmmmmmmm"
                                   "...mBmxx...mBmmm"
                                   "mmmmmmmmmmBmmmmm"
                                   "mmBmBBBm........"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"};

static int32_t take_number(const uint8_t **at, unsigned size)
{
    int32_t number = size == 1 ? (int8_t)**at : 0;

    if (size > 1)
        memcpy(&number, *at, size < sizeof number ? size : sizeof number);
    *at += size;
    return number;
}

static uint32_t take_opcode(const uint8_t **at)
{
    uint32_t first = *(*at)++, map = 0;

    if (forms[0][first] == 'V') {
        map = first == 0xC5 ? 1 : **at & 7U;
        *at += first == 0xC5 ? 1 : first == 0xC4 ? 2 : 3;
    } else if (first == 0x0F) {
        map = **at == 0x38 ? 2 : **at == 0x3A ? 3 : 1;
        *at += map > 1;
    } else {
        return first;
    }
    return map << 8 | *(*at)++;
}

static void take_operands(const uint8_t **at, instruction *out)
{
    unsigned modrm = *(*at)++, mode = modrm >> 6, low = modrm & 7;
    unsigned high = out->rex & REX_B ? 8 : 0;
    bool is_plain = true;

    out->reg = (uint8_t)((modrm >> 3 & 7) | (out->rex & REX_R ? 8 : 0));
    if (mode == 3) {
        out->rm = (uint8_t)(low | high);
        return;
    }
    if (low == 4) {
        unsigned sib = *(*at)++;

        low = sib & 7;
        is_plain = (sib >> 3 & 7) == 4 && !(out->rex & REX_X);
    }

    bool has_no_base = mode == 0 && low == 5;
    out->displacement = take_number(at, mode == 2 || has_no_base ? 4 : mode);
    if (is_plain && !has_no_base)
        out->base = (uint8_t)(low | high);
}

bool instruction_decode(const uint8_t code[INSTRUCTION_ROOM], instruction *out)
{
    const uint8_t *at = code;
    bool has_short_operand = false, has_short_address = false;

    *out = (instruction){.reg = REGISTER_NONE, .rm = REGISTER_NONE, .base = REGISTER_NONE};
    for (; forms[0][*at] == 'p' && at < code + LONGEST_INSTRUCTION; at++) {
        out->rex = *at >> 4 == 4 ? *at : 0;
        has_short_operand |= *at == 0x66;
        has_short_address |= *at == 0x67;
    }
    out->opcode = take_opcode(&at);

    unsigned map = out->opcode >> 8, operand = has_short_operand && !(out->rex & REX_W) ? 2 : 4;
    int form = map < 2 ? forms[map][out->opcode & 0xFF] : map == 3 ? 'B' : 'm';
    if (strchr("mBZt", form))
        take_operands(&at, out);
    if (form == 't' && (out->reg & 7) < 2)
        form = out->opcode & 1 ? 'z' : 'b';
    out->immediate = take_number(&at, form == 'b' || form == 'B'   ? 1
                                      : form == 'z' || form == 'Z' ? operand
                                      : form == 'v' ? (out->rex & REX_W ? 8 : operand)
                                      : form == 'a' ? (has_short_address ? 4 : 8)
                                      : form == 'w' ? 2
                                      : form == 'e' ? 3
                                                    : 0);
    out->length = (uint32_t)(at - code);
    return !strchr("xpV", form) && out->length <= LONGEST_INSTRUCTION;
}
