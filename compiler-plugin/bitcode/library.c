/* Looks up every LLVM-C function by name. */
#include "bitcode/library.h"

#include "support/system.h"

#include <stddef.h>

llvm_api llvm;
llvm_tool_api llvm_tool;

typedef struct {
    shared_library *library;
    const char *missing; /* the first */
} loader;

static void *find(loader *state, const char *name)
{
    void *symbol = library_symbol(state->library, name);

    if (!symbol && !state->missing)
        state->missing = name;
    return symbol;
}

#define FIND_FOR_PASS(name) llvm.name = (__typeof__(llvm.name))find(&state, "LLVM" #name);
#define FIND_FOR_TOOL(name) llvm_tool.name = (__typeof__(llvm_tool.name))find(&state, "LLVM" #name);

bool llvm_load(const char *path, unsigned version, error_info *error)
{
    loader state = {0};
    unsigned found = version;

    if (!library_open(path, &state.library, error))
        return false;
    PASS_LLVM_FUNCTIONS(FIND_FOR_PASS)
    TOOL_LLVM_FUNCTIONS(FIND_FOR_TOOL)
    if (llvm_tool.GetVersion)
        llvm_tool.GetVersion(&found, NULL, NULL);
    if (version && found != version) {
        error_set(error, "%s is LLVM %u, and the compiler is Clang %u", path, found, version);
    } else if (state.missing) {
        error_set(error, "%s has no %s", path, state.missing);
    } else {
        llvm_tool.InitializeX86TargetInfo();
        llvm_tool.InitializeX86Target();
        llvm_tool.InitializeX86TargetMC();
        llvm_tool.InitializeX86AsmParser();
        return true;
    }
    return error_hint(error, "set NEXUS_LLVM to the LLVM-C.dll or libLLVM.so of the same release");
}
