/* Thin wrappers that make LLVM-C read like the questions being asked. */
#include "pass/ir.h"

#include "support/memory.h"

#include <string.h>

#define ON_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

LLVMValueRef ir_next_in_function(LLVMValueRef instruction)
{
    LLVMValueRef next = llvm.GetNextInstruction(instruction);
    LLVMBasicBlockRef block;

    if (next)
        return next;
    block = llvm.GetNextBasicBlock(llvm.GetInstructionParent(instruction));
    return block ? llvm.GetFirstInstruction(block) : NULL;
}

const char *ir_symbol(LLVMValueRef value)
{
    size_t size;
    const char *name = llvm.GetValueName2(value, &size);

    return size == 0 ? "" : name + (name[0] == '\1');
}

bool ir_is_call(LLVMValueRef instruction)
{
    LLVMOpcode opcode = llvm.GetInstructionOpcode(instruction);

    return opcode == LLVMCall || opcode == LLVMInvoke;
}

const char *ir_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_is_call(instruction) ? llvm.GetCalledValue(instruction) : NULL;

    return llvm.IsAFunction(callee) ? ir_symbol(callee) : "";
}

const char *ir_assembly(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_is_call(instruction) ? llvm.GetCalledValue(instruction) : NULL;
    size_t size;

    return llvm.IsAInlineAsm(callee) ? llvm.GetInlineAsmAsmString(callee, &size) : "";
}

bool ir_is_static_alloca(LLVMValueRef instruction, LLVMValueRef function)
{
    return llvm.GetInstructionOpcode(instruction) == LLVMAlloca &&
           llvm.IsAConstantInt(llvm.GetOperand(instruction, 0)) &&
           llvm.GetInstructionParent(instruction) == llvm.GetEntryBasicBlock(function);
}

/* LLVM-C cannot change a phi's block, so this builds the phi anew. */
static void redirect_phi(const ir_editor *editor, LLVMValueRef phi, LLVMBasicBlockRef from,
                         LLVMBasicBlockRef to)
{
    LLVMValueRef copy;

    llvm.PositionBuilderBefore(editor->builder, phi);
    copy = llvm.BuildPhi(editor->builder, llvm.TypeOf(phi), "");
    for (unsigned i = 0; i < llvm.CountIncoming(phi); i++) {
        LLVMValueRef value = llvm.GetIncomingValue(phi, i);
        LLVMBasicBlockRef block = llvm.GetIncomingBlock(phi, i);

        llvm.AddIncoming(copy, &value, block == from ? &to : &block, 1);
    }
    llvm.ReplaceAllUsesWith(phi, copy);
    llvm.InstructionEraseFromParent(phi);
}

LLVMValueRef ir_after_call(const ir_editor *editor, LLVMValueRef call)
{
    LLVMBasicBlockRef join, edge;
    LLVMValueRef at, next;

    if (llvm.GetInstructionOpcode(call) == LLVMCall)
        return llvm.GetNextInstruction(call);
    join = llvm.GetNormalDest(call);
    edge = llvm.InsertBasicBlockInContext(editor->context, join, "");
    llvm.SetNormalDest(call, edge);
    for (at = llvm.GetFirstInstruction(join); llvm.GetInstructionOpcode(at) == LLVMPHI; at = next) {
        next = llvm.GetNextInstruction(at);
        redirect_phi(editor, at, llvm.GetInstructionParent(call), edge);
    }
    llvm.PositionBuilderAtEnd(editor->builder, edge);
    llvm.SetCurrentDebugLocation2(editor->builder, NULL);
    return llvm.BuildBr(editor->builder, join);
}

LLVMBasicBlockRef ir_split_block(const ir_editor *editor, LLVMValueRef first)
{
    LLVMBasicBlockRef old = llvm.GetInstructionParent(first), next = llvm.GetNextBasicBlock(old);
    LLVMBasicBlockRef rest =
        next ? llvm.InsertBasicBlockInContext(editor->context, next, "")
             : llvm.AppendBasicBlockInContext(editor->context, llvm.GetBasicBlockParent(old), "");

    /* Replacing a block changes the branches to it, and the phis of its successors. The new block
     * has no successors yet, so the second step undoes only the former. */
    llvm.ReplaceAllUsesWith((LLVMValueRef)old, (LLVMValueRef)rest);
    llvm.ReplaceAllUsesWith((LLVMValueRef)rest, (LLVMValueRef)old);
    llvm.PositionBuilderAtEnd(editor->builder, rest);
    llvm.SetCurrentDebugLocation2(editor->builder, NULL);
    for (LLVMValueRef at = first, after; at; at = after) {
        after = llvm.GetNextInstruction(at);
        llvm.InstructionRemoveFromParent(at);
        llvm.InsertIntoBuilder(editor->builder, at);
    }
    return rest;
}

static unsigned kind_of(const char *name)
{
    return llvm.GetEnumAttributeKindForName(name, strlen(name));
}

static LLVMAttributeRef make_attribute(const ir_editor *editor, const char *name)
{
    enum { ASYNCHRONOUS_TABLES = 2 };
    uint64_t value = strcmp(name, "uwtable") == 0 ? ASYNCHRONOUS_TABLES : 0;

    return llvm.CreateEnumAttribute(editor->context, kind_of(name), value);
}

bool ir_has_attribute(LLVMValueRef function, const char *name)
{
    return llvm.GetEnumAttributeAtIndex(function, ON_FUNCTION, kind_of(name)) != NULL;
}

void ir_add_attribute(const ir_editor *editor, LLVMValueRef function, const char *name)
{
    llvm.AddAttributeAtIndex(function, ON_FUNCTION, make_attribute(editor, name));
}

void ir_remove_attribute(LLVMValueRef function, const char *name)
{
    llvm.RemoveEnumAttributeAtIndex(function, ON_FUNCTION, kind_of(name));
}

bool ir_call_has_attribute(LLVMValueRef call, const char *name)
{
    LLVMValueRef callee = llvm.GetCalledValue(call);

    return llvm.GetCallSiteEnumAttribute(call, ON_FUNCTION, kind_of(name)) ||
           (llvm.IsAFunction(callee) && ir_has_attribute(callee, name));
}

void ir_call_add_attribute(const ir_editor *editor, LLVMValueRef call, const char *name)
{
    llvm.AddCallSiteAttribute(call, ON_FUNCTION, make_attribute(editor, name));
}

void ir_call_remove_attribute(LLVMValueRef call, const char *name)
{
    llvm.RemoveCallSiteEnumAttribute(call, ON_FUNCTION, kind_of(name));
}

bool ir_call_has_tag(LLVMValueRef call, const char *tag)
{
    return llvm.GetCallSiteStringAttribute(call, ON_FUNCTION, tag, (unsigned)strlen(tag)) != NULL;
}

void ir_call_add_tag(const ir_editor *editor, LLVMValueRef call, const char *tag)
{
    llvm.AddCallSiteAttribute(
        call, ON_FUNCTION,
        llvm.CreateStringAttribute(editor->context, tag, (unsigned)strlen(tag), "", 0));
}

bool ir_has_tag(LLVMValueRef function, const char *tag)
{
    return llvm.GetStringAttributeAtIndex(function, ON_FUNCTION, tag, (unsigned)strlen(tag)) !=
           NULL;
}

char *ir_tag_value(LLVMValueRef function, const char *tag)
{
    LLVMAttributeRef found =
        llvm.GetStringAttributeAtIndex(function, ON_FUNCTION, tag, (unsigned)strlen(tag));
    unsigned size = 0;
    const char *value = found ? llvm.GetStringAttributeValue(found, &size) : NULL;

    return text_copy_n(size ? value : "", size);
}

void ir_add_tag(const ir_editor *editor, LLVMValueRef function, const char *tag)
{
    llvm.AddAttributeAtIndex(
        function, ON_FUNCTION,
        llvm.CreateStringAttribute(editor->context, tag, (unsigned)strlen(tag), "", 0));
}

void ir_remove_tag(LLVMValueRef function, const char *tag)
{
    llvm.RemoveStringAttributeAtIndex(function, ON_FUNCTION, tag, (unsigned)strlen(tag));
}
