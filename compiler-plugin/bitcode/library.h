/* The user's own LLVM, loaded at run time so that it matches the Clang that wrote the bitcode. */
#ifndef BITCODE_LIBRARY_H
#define BITCODE_LIBRARY_H

#include "pass/llvm_api.h"
#include "support/error.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>

/* What the tool needs beyond the pass's functions. */
/* clang-format off */
#define TOOL_LLVM_FUNCTIONS(X)                                                                     \
    X(ContextCreate) X(ContextDispose) X(CreateMemoryBufferWithMemoryRange)                        \
    X(DisposeMemoryBuffer) X(DisposeMessage) X(GetBufferSize) X(GetBufferStart) X(GetVersion)      \
    X(InitializeX86AsmParser) X(InitializeX86Target) X(InitializeX86TargetInfo)                    \
    X(InitializeX86TargetMC) X(ParseIRInContext) X(WriteBitcodeToMemoryBuffer)
/* clang-format on */

typedef struct {
    TOOL_LLVM_FUNCTIONS(LLVM_API_MEMBER)
} llvm_tool_api;

extern llvm_tool_api llvm_tool;

/* Fills `llvm` and `llvm_tool`, for the rest of the process. A `version` of 0 accepts any. */
bool llvm_load(const char *path, unsigned version, error_info *error);

#endif
