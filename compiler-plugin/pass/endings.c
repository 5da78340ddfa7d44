#include "pass/endings.h"

#include "nxp_image.h"
#include "support/memory.h"

#include <string.h>

bool endings_aborts(LLVMValueRef call)
{
    static const char *const enders[] = {NXP_ABORTING_FUNCTIONS};
    const char *callee = ir_callee(call), *interrupt = strstr(ir_assembly(call), "int");

    for (size_t i = 0; i < COUNT_OF(enders); i++)
        if (strcmp(callee, enders[i]) == 0)
            return true;
    /* Microsoft's has C linkage, and a C program may well have a function of that name. */
    if (strcmp(callee, "terminate") == 0)
        return llvm.IsDeclaration(llvm.GetCalledValue(call)) &&
               ir_call_has_attribute(call, "noreturn");
    /* __fastfail, as Clang and as mingw-w64 spell it. */
    return interrupt && text_starts_with(interrupt + 3 + strspn(interrupt + 3, " \t$()|"), "0x29");
}

static bool fits_a_register(LLVMValueRef value)
{
    LLVMTypeKind kind = llvm.GetTypeKind(llvm.TypeOf(value));

    return kind == LLVMPointerTypeKind || kind == LLVMIntegerTypeKind;
}

bool endings_terminates(LLVMValueRef call)
{
    const char *callee = ir_callee(call);

    return (strcmp(callee, "TerminateProcess") == 0 || strcmp(callee, "NtTerminateProcess") == 0) &&
           llvm.GetNumArgOperands(call) == 2 && fits_a_register(llvm.GetOperand(call, 0)) &&
           fits_a_register(llvm.GetOperand(call, 1));
}
