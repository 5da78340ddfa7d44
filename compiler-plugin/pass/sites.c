/* Finds where each kind of site belongs, and inserts it as inline assembly.
 *
 * A site is not a call to the back end, so the function keeps its registers and its frame. */
#include "pass/sites.h"

#include "pass/assembly.h"
#include "pass/endings.h"
#include "pass/tail_calls.h"
#include "pass/unwind.h"
#include "pass/zones.h"
#include "support/memory.h"

#include <string.h>

/* The two registers are outputs that nobody reads: LLVM is much slower to look up a clobber. */
#define CONSTRAINTS(inputs) "={r10},={r11}," inputs ",~{flags},~{memory}"

typedef struct {
    const ir_editor *editor;
    const procedure *owner;
    LLVMValueRef operands[2]; /* the code, and the handler that the entry site names or NULL */
} site_maker;

typedef struct {
    nxp_entry_type type;
    LLVMValueRef before;
    size_t scope; /* as for procedure_scope */
} site_place;

typedef ARRAY_OF(site_place) place_list;

static bool returns_twice(LLVMValueRef call)
{
    return ir_call_has_attribute(call, "returns_twice") ||
           strcmp(ir_callee(call), "llvm.eh.sjlj.setjmp") == 0;
}

static bool is_in_funclet(LLVMValueRef call)
{
    bool found = false;

    for (unsigned i = 0; i < llvm.GetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = llvm.GetOperandBundleAtIndex(call, i);
        size_t size;

        found |= strcmp(llvm.GetOperandBundleTag(bundle, &size), "funclet") == 0;
        llvm.DisposeOperandBundle(bundle);
    }
    return found;
}

static bool switches_fiber(LLVMValueRef call)
{
    return strcmp(ir_callee(call), "SwitchToFiber") == 0;
}

/* These have sites that need their caller's frame, and are never links in a chain of tail calls. */
static bool has_own_sites(LLVMValueRef call)
{
    return endings_aborts(call) || endings_terminates(call) || switches_fiber(call) ||
           returns_twice(call) || zones_is_marker(call);
}

static void place_around_call(const ir_editor *editor, place_list *places, LLVMValueRef call,
                              size_t scope)
{
    bool switches = switches_fiber(call);

    if (is_in_funclet(call))
        return;
    if (endings_aborts(call) || endings_terminates(call))
        *ARRAY_PUSH(places) = (site_place){NXP_ENTRY_FLUSH, call, scope};
    if (switches)
        *ARRAY_PUSH(places) = (site_place){NXP_ENTRY_SUSPEND, call, scope};
    if (tail_calls_is_jump(call))
        *ARRAY_PUSH(places) = (site_place){NXP_ENTRY_EXIT, call, 0};
    else if (switches)
        *ARRAY_PUSH(places) = (site_place){NXP_ENTRY_WAKE, ir_after_call(editor, call), scope};
    else if (returns_twice(call))
        *ARRAY_PUSH(places) = (site_place){NXP_ENTRY_RESUME, ir_after_call(editor, call), scope};
}

/* The exits come last, so that they follow any other site before the same return. */
static void find_places(const ir_editor *editor, place_list *places, LLVMValueRef function,
                        const zone_map *zones)
{
    bool has_left = false;

    FOR_EACH_INSTRUCTION (instruction, function)
        if (ir_is_call(instruction))
            place_around_call(editor, places, instruction, zones_scope_of(zones, instruction));
    FOR_EACH_INSTRUCTION (instruction, function) {
        has_left |= tail_calls_is_jump(instruction);
        if (llvm.GetInstructionOpcode(instruction) != LLVMRet)
            continue;
        if (!has_left)
            *ARRAY_PUSH(places) = (site_place){NXP_ENTRY_EXIT, instruction, 0};
        has_left = false;
    }
}

static LLVMTypeRef site_type(const ir_editor *editor, unsigned operand_count)
{
    LLVMTypeRef pointer = llvm.PointerTypeInContext(editor->context, 0);
    LLVMTypeRef pair[] = {pointer, pointer};

    return llvm.FunctionType(llvm.StructTypeInContext(editor->context, pair, 2, false), pair,
                             operand_count, false);
}

static LLVMValueRef site_assembly(const site_maker *maker, site_place place, bool names_handler)
{
    const char *constraints = names_handler ? CONSTRAINTS("i,i") : CONSTRAINTS("i");
    byte_buffer text = {0};
    LLVMValueRef assembly;

    if (names_handler)
        buffer_append_text(&text, ".seh_handler " ASSEMBLY_HANDLER ", @unwind, @except\n");
    if (place.type == NXP_ENTRY_ENTER && maker->owner->skip_reason)
        assembly_append_zones(&text, maker->owner);
    else
        assembly_append_site(&text, place.type, procedure_scope(maker->owner, place.scope));
    assembly = llvm.GetInlineAsm(site_type(maker->editor, names_handler ? 2 : 1), text.data,
                                 text.size, constraints, strlen(constraints), true, false,
                                 LLVMInlineAsmDialectATT, names_handler);
    buffer_free(&text);
    return assembly;
}

/* Hands the runtime the call's arguments, as NXP_FLUSH_TERMINATES describes. */
static LLVMValueRef build_terminating_site(const site_maker *maker, site_place place)
{
    LLVMValueRef call = place.before;
    static const char constraints[] = CONSTRAINTS("i,{rax},{rcx},{rdx}");
    const ir_editor *editor = maker->editor;
    LLVMValueRef operands[] = {
        maker->operands[0],
        llvm.ConstInt(llvm.Int64TypeInContext(editor->context), NXP_FLUSH_TERMINATES, false),
        llvm.GetOperand(call, 0), llvm.GetOperand(call, 1)};
    LLVMTypeRef types[COUNT_OF(operands)], type;
    byte_buffer text = {0};
    LLVMValueRef assembly;

    for (size_t i = 0; i < COUNT_OF(operands); i++)
        types[i] = llvm.TypeOf(operands[i]);
    type =
        llvm.FunctionType(llvm.GetReturnType(site_type(editor, 1)), types, COUNT_OF(types), false);
    assembly_append_site(&text, NXP_ENTRY_FLUSH, procedure_scope(maker->owner, place.scope));
    assembly = llvm.GetInlineAsm(type, text.data, text.size, constraints, strlen(constraints), true,
                                 false, LLVMInlineAsmDialectATT, false);
    buffer_free(&text);
    return llvm.BuildCall2(editor->builder, type, assembly, operands, COUNT_OF(operands), "");
}

/* A call in a funclet must name it, as the zone's marker does. */
static LLVMValueRef build_site(site_maker *maker, site_place place)
{
    bool in_funclet = place.type >= NXP_ENTRY_ZONE_ENTER && is_in_funclet(place.before);
    LLVMOperandBundleRef funclet =
        in_funclet ? llvm.GetOperandBundleAtIndex(place.before, 0) : NULL;
    LLVMValueRef site = llvm.BuildCallWithOperandBundles(
        maker->editor->builder, site_type(maker->editor, 1), site_assembly(maker, place, false),
        maker->operands, 1, &funclet, in_funclet, "");

    if (funclet)
        llvm.DisposeOperandBundle(funclet);
    return site;
}

static LLVMValueRef add_site(site_maker *maker, site_place place)
{
    const ir_editor *editor = maker->editor;
    LLVMValueRef site;

    llvm.PositionBuilderBefore(editor->builder, place.before);
    if (place.type == NXP_ENTRY_ENTER)
        llvm.SetCurrentDebugLocation2(editor->builder, NULL);
    if (place.type == NXP_ENTRY_FLUSH && endings_terminates(place.before))
        site = build_terminating_site(maker, place);
    else
        site = build_site(maker, place);
    ir_call_add_attribute(editor, site, "nounwind");
    return site;
}

static LLVMValueRef add_entry(site_maker *maker)
{
    LLVMValueRef function = maker->owner->function;
    LLVMValueRef first = llvm.GetFirstInstruction(llvm.GetEntryBasicBlock(function));

    while (ir_is_static_alloca(first, function))
        first = llvm.GetNextInstruction(first);
    return add_site(maker, (site_place){NXP_ENTRY_ENTER, first, 0});
}

/* Starts a new entry block with what has to be in one, and leaves the builder at its end. */
static void start_entry_block(const ir_editor *editor, LLVMValueRef function)
{
    LLVMBasicBlockRef old = llvm.GetEntryBasicBlock(function);
    ARRAY_OF(LLVMValueRef) moving = {0};

    for (LLVMValueRef at = llvm.GetFirstInstruction(old); at; at = llvm.GetNextInstruction(at))
        if (ir_is_static_alloca(at, function) || strcmp(ir_callee(at), "llvm.localescape") == 0)
            *ARRAY_PUSH(&moving) = at;
    llvm.PositionBuilderAtEnd(editor->builder,
                              llvm.InsertBasicBlockInContext(editor->context, old, ""));
    llvm.SetCurrentDebugLocation2(editor->builder, NULL);
    for (size_t i = 0; i < moving.count; i++) {
        llvm.InstructionRemoveFromParent(moving.items[i]);
        llvm.InsertIntoBuilder(editor->builder, moving.items[i]);
    }
    ARRAY_FREE(&moving);
}

/* If LTO removed the function's last pad, LLVM would write no tables for the handler named here to
 * read. So this entry site is an invoke, with a pad that lasts. */
static LLVMValueRef add_entry_with_handler(site_maker *maker)
{
    const ir_editor *editor = maker->editor;
    LLVMValueRef function = maker->owner->function;
    LLVMBasicBlockRef body = llvm.GetEntryBasicBlock(function), pad;

    llvm.SetCurrentDebugLocation2(editor->builder, NULL);
    pad = unwind_add_lasting_pad(editor, function);
    start_entry_block(editor, function);
    return llvm.BuildInvoke2(editor->builder, site_type(editor, 2),
                             site_assembly(maker, (site_place){.type = NXP_ENTRY_ENTER}, true),
                             maker->operands, 2, body, pad, "");
}

/* The function, or a private alias where its own symbol would not do: a weak one may come to mean
 * other code, and the assembler cannot read every name back. */
static LLVMValueRef code_operand(const ir_editor *editor, LLVMValueRef function)
{
    const char *symbol = ir_symbol(function);
    LLVMValueRef alias;

    if (llvm.GetLinkage(function) != LLVMWeakAnyLinkage && symbol[0] != '$' &&
        !strpbrk(symbol, "\"\\\n"))
        return function;
    alias =
        llvm.AddAlias2(editor->module, llvm.GlobalGetValueType(function), 0, function, "nxp_code");
    llvm.SetLinkage(alias, LLVMPrivateLinkage);
    return alias;
}

static void add_sites(const ir_editor *editor, const procedure *owner, const zone_map *zones)
{
    LLVMValueRef function = owner->function, entry;
    site_maker maker = {editor, owner, {code_operand(editor, function)}};
    place_list places = {0};

    if (!owner->skip_reason) {
        maker.operands[1] = unwind_choose_handler(editor, function);
        find_places(editor, &places, function, zones);
    }
    /* Last, so that a zone begins after the site that follows a setjmp. */
    for (size_t i = 0; i < zones->markers.count; i++) {
        const zone_call *marker = &zones->markers.items[i];

        *ARRAY_PUSH(&places) = (site_place){marker->type, marker->call, marker->scope};
    }
    entry = maker.operands[1] ? add_entry_with_handler(&maker) : add_entry(&maker);
    for (size_t i = 0; i < places.count; i++)
        add_site(&maker, places.items[i]);
    ARRAY_FREE(&places);

    /* LTO must neither inline nor clone what is now one physical procedure. */
    ir_call_add_attribute(editor, entry, "noduplicate");
    ir_remove_attribute(function, "alwaysinline");
    ir_add_attribute(editor, function, "noinline");
    /* A sysv_abi function keeps data below rsp, where a site's return address goes. */
    ir_add_attribute(editor, function, "noredzone");
}

void sites_add(const ir_editor *editor, procedure *owner)
{
    bool has_zones = zones_has_markers(owner->function);
    zone_map zones = {0};

    if (!owner->skip_reason)
        tail_calls_split(editor, owner->function, has_own_sites);
    if (has_zones && owner->skip_reason != NXP_SKIP_UNSUPPORTED)
        zones_find(&zones, owner);
    if (!owner->skip_reason || owner->zones.count > 0)
        add_sites(editor, owner, &zones);
    if (has_zones)
        zones_erase_markers(owner->function);
    zones_free(&zones);
}
