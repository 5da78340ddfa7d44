/* Walks a module: describes each function, then instruments it or records why not.
 *
 * It runs after the optimiser, so every function that it sees is a physical procedure. */
#include "pass/pass.h"

#include "pass/assembly.h"
#include "pass/sites.h"
#include "pass/target.h"
#include "pass/zones.h"
#include "support/memory.h"

typedef ARRAY_OF(LLVMValueRef) function_list;

/* Before ThinLTO, newer versions of LLVM leave coroutines whole. Their physical procedures are the
 * parts. One that stays whole is later recorded as skipped. */
static void split_coroutines(LLVMModuleRef module)
{
    LLVMPassBuilderOptionsRef options;
    LLVMErrorRef failure;
    bool found = false;

    FOR_EACH_FUNCTION (function, module)
        found |= !llvm.IsDeclaration(function) && ir_has_attribute(function, "presplitcoroutine");
    if (!found)
        return;
    options = llvm.CreatePassBuilderOptions();
    failure = llvm.RunPasses(module, "cgscc(coro-split),coro-cleanup,globaldce", NULL, options);
    if (failure)
        llvm.ConsumeError(failure);
    llvm.DisposePassBuilderOptions(options);
}

static bool is_new_code(LLVMValueRef function)
{
    return !llvm.IsDeclaration(function) &&
           llvm.GetLinkage(function) != LLVMAvailableExternallyLinkage &&
           !ir_has_tag(function, PROCEDURE_SEEN_TAG);
}

/* Under LTO, `flatten` would inline another module's procedures in spite of their noinline. */
static void forbid_forced_inlining(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION (instruction, function)
        if (ir_is_call(instruction))
            ir_call_remove_attribute(instruction, "alwaysinline");
}

static void instrument(const ir_editor *editor, const function_list *functions,
                       const rule_set *rules)
{
    byte_buffer skipped = {0};

    for (size_t i = 0; i < functions->count; i++) {
        procedure subject;

        procedure_describe(&subject, editor, functions->items[i]);
        subject.skip_reason = procedure_skip_reason(&subject, rules);
        forbid_forced_inlining(subject.function);
        sites_add(editor, &subject);
        if (subject.skip_reason != NXP_SKIP_NONE)
            assembly_append_skipped(&skipped, &subject);
        ir_add_tag(editor, subject.function, PROCEDURE_SEEN_TAG);
        procedure_free(&subject);
    }
    if (skipped.size > 0)
        llvm.AppendModuleInlineAsm(editor->module, skipped.data, skipped.size);
    buffer_free(&skipped);
}

/* A body that is only here to be inlined belongs to another object, which has its zones' sites. */
static void leave_zones_to_their_owners(const ir_editor *editor)
{
    FOR_EACH_FUNCTION (function, editor->module) {
        if (llvm.IsDeclaration(function) || !zones_has_markers(function))
            continue;
        zones_erase_markers(function);
        if (!ir_has_attribute(function, "alwaysinline"))
            ir_add_attribute(editor, function, "noinline");
    }
}

/* Left on, RULES_WANTED_ATTRIBUTE would make the back end call __fentry__. Some of Clang's own
 * helpers, such as those of a coroutine, have it without the other marks. */
static void remove_survey(LLVMModuleRef module)
{
    bool surveyed = false;

    FOR_EACH_FUNCTION (function, module)
        surveyed |= ir_has_tag(function, RULES_SURVEYED_ATTRIBUTE);
    if (!surveyed)
        return;
    FOR_EACH_FUNCTION (function, module) {
        ir_remove_tag(function, RULES_SURVEYED_ATTRIBUTE);
        ir_remove_tag(function, RULES_WANTED_ATTRIBUTE);
        ir_remove_tag(function, RULES_SHARED_SECTION_ATTRIBUTE);
    }
}

bool pass_run(LLVMModuleRef module, const char *const *rules, size_t rule_count, error_info *error)
{
    ir_editor editor = {.module = module, .context = llvm.GetModuleContext(module)};
    function_list functions = {0};
    rule_set parsed = {0};
    bool ok = target_check(llvm.GetTarget(module), error);

    for (size_t i = 0; ok && i < rule_count; i++)
        ok = rules_add(&parsed, rules[i], error);
    if (ok) {
        split_coroutines(module);
        FOR_EACH_FUNCTION (function, module) {
            editor.sections_are_shared |= ir_has_tag(function, RULES_SHARED_SECTION_ATTRIBUTE);
            if (is_new_code(function))
                *ARRAY_PUSH(&functions) = function;
        }
        editor.builder = llvm.CreateBuilderInContext(editor.context);
        instrument(&editor, &functions, &parsed);
        leave_zones_to_their_owners(&editor);
        llvm.DisposeBuilder(editor.builder);
        remove_survey(module);
    }
    ARRAY_FREE(&functions);
    rules_free(&parsed);
    return ok;
}
