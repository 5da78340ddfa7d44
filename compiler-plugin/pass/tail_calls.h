/* Ordinary tail calls: a program may rely on them as jumps, and a profile needs their callers. */
#ifndef PASS_TAIL_CALLS_H
#define PASS_TAIL_CALLS_H

#include "pass/ir.h"

/* Gives each tail call a twin, as NXP_TAIL_DEPTH_SYMBOL describes. A call that `must_return` is
 * left alone. Adds no sites. */
void tail_calls_split(const ir_editor *editor, LLVMValueRef function,
                      bool (*must_return)(LLVMValueRef call));

/* Whether the instruction is a call that takes its caller's place: a twin, or musttail. */
bool tail_calls_is_jump(LLVMValueRef instruction);

#endif
