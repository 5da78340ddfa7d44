/* Carries the open zones along the control flow. */
#include "pass/zones.h"

#include "pass/assembly.h"
#include "pass/blocks.h"
#include "support/memory.h"

#include <string.h>

#define BEGIN_MARKER "nxp_zone_begin_v1"
#define END_MARKER "nxp_zone_end_v1"

typedef struct {
    LLVMBasicBlockRef block;
    size_t scope;
    size_t unwinding; /* while an exception runs cleanups: the innermost scope that it is leaving */
} flow_state;

typedef ARRAY_OF(flow_state) flow_states;

static bool calls(LLVMValueRef instruction, const char *symbol)
{
    return strcmp(ir_callee(instruction), symbol) == 0;
}

bool zones_is_marker(LLVMValueRef instruction)
{
    return calls(instruction, BEGIN_MARKER) || calls(instruction, END_MARKER);
}

/* A sanitizer puts a literal in a structure, and may put that behind an alias. */
static char *literal_text(LLVMValueRef value)
{
    size_t size = 0;
    const char *text = "";

    while (llvm.IsAConstant(value) && llvm.GetNumOperands(value) > 0)
        value = llvm.GetOperand(value, 0);
    if (llvm.IsAConstantDataArray(value))
        text = llvm.GetAsString(value, &size);
    return size > 1 && text[0] ? text_copy_n(text, strnlen(text, size)) : text_copy("(zone)");
}

static void begin_zone(zone_map *map, procedure *owner, flow_state *state, LLVMValueRef marker)
{
    const procedure *last = procedure_scope(owner, owner->zones.count);
    size_t offset = last == owner && owner->skip_reason ? 0 : assembly_entry_end(last);
    procedure *zone = ARRAY_PUSH(&owner->zones);

    procedure_describe_zone(zone, owner, marker, literal_text(llvm.GetOperand(marker, 0)));
    zone->parent = state->scope;
    zone->entry_offset = offset;
    state->scope = owner->zones.count;
    *ARRAY_PUSH(&map->markers) = (zone_call){marker, state->scope, NXP_ENTRY_ZONE_ENTER};
}

/* The part of a coroutine that resumes it can end a zone that another part began. */
static void end_zone(zone_map *map, const procedure *owner, flow_state *state, LLVMValueRef marker)
{
    bool unwinds = state->scope == state->unwinding;

    if (state->scope == 0)
        return;
    *ARRAY_PUSH(&map->markers) =
        (zone_call){marker, state->scope, unwinds ? NXP_ENTRY_ZONE_UNWIND : NXP_ENTRY_ZONE_EXIT};
    state->scope = procedure_scope(owner, state->scope)->parent;
    if (unwinds)
        state->unwinding = state->scope;
}

static void walk_block(zone_map *map, procedure *owner, flow_state *state)
{
    for (LLVMValueRef at = llvm.GetFirstInstruction(state->block); at;
         at = llvm.GetNextInstruction(at)) {
        LLVMOpcode opcode = llvm.GetInstructionOpcode(at);

        if (opcode == LLVMLandingPad || opcode == LLVMCleanupPad)
            state->unwinding = state->scope;
        else if (opcode == LLVMCatchPad || calls(at, "__cxa_begin_catch"))
            state->unwinding = 0;
        else if (calls(at, BEGIN_MARKER))
            begin_zone(map, owner, state, at);
        else if (calls(at, END_MARKER))
            end_zone(map, owner, state, at);
        else if (state->scope && ir_is_call(at))
            *ARRAY_PUSH(&map->others) = (zone_call){.call = at, .scope = state->scope};
    }
}

static int compare_calls(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const zone_call *)a)->call,
                   (uintptr_t)((const zone_call *)b)->call);
}

/* Every path to a block has the same zones open, unless the block can only end the program or
 * suspend a coroutine. So the first path that is found will do. */
void zones_find(zone_map *map, procedure *owner)
{
    block_set blocks = {0};
    flow_states waiting = {0};
    bool *seen;

    blocks_collect(&blocks, owner->function);
    seen = memory_alloc(blocks.count, sizeof *seen);
    *ARRAY_PUSH(&waiting) = (flow_state){.block = llvm.GetEntryBasicBlock(owner->function)};
    while (waiting.count > 0) {
        flow_state state = waiting.items[--waiting.count];
        LLVMValueRef branch = llvm.GetBasicBlockTerminator(state.block);

        walk_block(map, owner, &state);
        for (unsigned i = 0; i < llvm.GetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = llvm.GetSuccessor(branch, i);
            size_t index = blocks_index(&blocks, next);

            /* The second edge of an invoke is taken in place of the call. */
            if (i == 1 && calls(branch, BEGIN_MARKER))
                state.scope = procedure_scope(owner, state.scope)->parent;
            if (!seen[index])
                *ARRAY_PUSH(&waiting) = (flow_state){next, state.scope, state.unwinding};
            seen[index] = true;
        }
    }
    ARRAY_SORT(&map->others, compare_calls);
    free(seen);
    ARRAY_FREE(&waiting);
    ARRAY_FREE(&blocks);
}

void zones_free(zone_map *map)
{
    ARRAY_FREE(&map->markers);
    ARRAY_FREE(&map->others);
}

size_t zones_scope_of(const zone_map *map, LLVMValueRef call)
{
    zone_call key = {.call = call};
    const zone_call *found =
        map->others.count == 0
            ? NULL
            : bsearch(&key, map->others.items, map->others.count, sizeof key, compare_calls);

    return found ? found->scope : 0;
}

bool zones_has_markers(LLVMValueRef function)
{
    LLVMModuleRef module = llvm.GetGlobalParent(function);

    if (!llvm.GetNamedFunction(module, BEGIN_MARKER) && !llvm.GetNamedFunction(module, END_MARKER))
        return false;
    FOR_EACH_INSTRUCTION (instruction, function)
        if (zones_is_marker(instruction))
            return true;
    return false;
}

/* Within __try even a call that cannot throw is an invoke, whose edges have to stay. */
static void make_empty(LLVMValueRef invoke)
{
    LLVMValueRef nothing = llvm.GetInlineAsm(llvm.GetCalledFunctionType(invoke), "", 0, "r", 1,
                                             true, false, LLVMInlineAsmDialectATT, true);

    llvm.SetOperand(invoke, (unsigned)llvm.GetNumOperands(invoke) - 1, nothing);
}

void zones_erase_markers(LLVMValueRef function)
{
    LLVMValueRef at = llvm.GetFirstInstruction(llvm.GetEntryBasicBlock(function));

    for (LLVMValueRef next; at; at = next) {
        next = ir_next_in_function(at);
        if (zones_is_marker(at) && llvm.GetInstructionOpcode(at) == LLVMInvoke)
            make_empty(at);
        else if (zones_is_marker(at))
            llvm.InstructionEraseFromParent(at);
    }
}
