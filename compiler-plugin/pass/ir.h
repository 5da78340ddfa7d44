/* Small questions about the IR, and the state that one run of the pass shares. */
#ifndef PASS_IR_H
#define PASS_IR_H

#include "pass/llvm_api.h"

#include <stdbool.h>

typedef struct {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    bool sections_are_shared; /* see RULES_SHARED_SECTION_ATTRIBUTE */
} ir_editor;

#define FOR_EACH_FUNCTION(function, module)                                                        \
    for (LLVMValueRef function = llvm.GetFirstFunction(module); (function);                        \
         (function) = llvm.GetNextFunction(function))
#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
    for (LLVMValueRef instruction = llvm.GetFirstInstruction(llvm.GetEntryBasicBlock(function));   \
         (instruction); (instruction) = ir_next_in_function(instruction))

LLVMValueRef ir_next_in_function(LLVMValueRef instruction);
/* The name as the linker sees it. Borrowed. */
const char *ir_symbol(LLVMValueRef value);

bool ir_is_call(LLVMValueRef instruction);
/* The symbol that a direct call names, or "". */
const char *ir_callee(LLVMValueRef instruction);
/* The text of a call of inline assembly, or "". */
const char *ir_assembly(LLVMValueRef instruction);
bool ir_is_static_alloca(LLVMValueRef instruction, LLVMValueRef function);
/* An instruction that runs next when the call returns, and at no other time. May add a block. */
LLVMValueRef ir_after_call(const ir_editor *editor, LLVMValueRef call);
/* Moves `first` and all after it to a new block, and returns that. The old block is left open. */
LLVMBasicBlockRef ir_split_block(const ir_editor *editor, LLVMValueRef first);

/* These take LLVM's own attributes by name, such as "noinline". A tag is a quoted attribute. */
bool ir_has_attribute(LLVMValueRef function, const char *name);
void ir_add_attribute(const ir_editor *editor, LLVMValueRef function, const char *name);
void ir_remove_attribute(LLVMValueRef function, const char *name);
/* Whether the call or its callee has it. */
bool ir_call_has_attribute(LLVMValueRef call, const char *name);
void ir_call_add_attribute(const ir_editor *editor, LLVMValueRef call, const char *name);
void ir_call_remove_attribute(LLVMValueRef call, const char *name);
bool ir_call_has_tag(LLVMValueRef call, const char *tag);
void ir_call_add_tag(const ir_editor *editor, LLVMValueRef call, const char *tag);
bool ir_has_tag(LLVMValueRef function, const char *tag);
/* The caller frees it. It is "" if there is no such tag. */
char *ir_tag_value(LLVMValueRef function, const char *tag);
void ir_add_tag(const ir_editor *editor, LLVMValueRef function, const char *tag);
void ir_remove_tag(LLVMValueRef function, const char *tag);

#endif
