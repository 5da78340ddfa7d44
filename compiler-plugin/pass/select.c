/* Decides which functions are left without hooks, and why. */
#include "pass/blocks.h"
#include "pass/procedure.h"
#include "support/memory.h"
#include "support/names/display.h"

#include <string.h>

static bool is_opted_out(const procedure *subject)
{
    /* Clang builds these two by hand, and so never marks them as wanted. */
    if (strcmp(subject->linkage_name, "__clang_call_terminate") == 0 ||
        text_starts_with(subject->linkage_name, "_ZTW"))
        return false;
    return ir_has_tag(subject->function, RULES_SURVEYED_ATTRIBUTE) &&
           !ir_has_tag(subject->function, RULES_WANTED_ATTRIBUTE);
}

static bool is_filtered(const procedure *subject, const rule_set *rules)
{
    char *bare = name_without_signature(subject->name);
    const char *const names[] = {subject->name, bare, subject->linkage_name, NULL};
    bool allowed = rules_allow(rules, names, subject->source_file);

    free(bare);
    return !allowed;
}

/* Hand-written unwind directives, as in mingw-w64's __try1, would fight with ours. */
static bool writes_own_unwind_data(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION (instruction, function)
        if (strstr(ir_assembly(instruction), ".seh_"))
            return true;
    return false;
}

typedef struct {
    block_set blocks;
    ARRAY_OF(int) edges_in;
    ARRAY_OF(size_t) ready; /* blocks that no remaining edge enters */
} flow_graph;

static void count_edges_from(flow_graph *graph, size_t block, int change)
{
    LLVMValueRef branch = llvm.GetBasicBlockTerminator(graph->blocks.items[block]);

    for (unsigned i = 0; i < llvm.GetNumSuccessors(branch); i++) {
        size_t index = blocks_index(&graph->blocks, llvm.GetSuccessor(branch, i));

        graph->edges_in.items[index] += change;
        if (graph->edges_in.items[index] == 0)
            *ARRAY_PUSH(&graph->ready) = index;
    }
}

/* Peels off the blocks that nothing enters. Only a loop leaves some behind. */
static bool has_loop(LLVMValueRef function)
{
    size_t count = llvm.CountBasicBlocks(function);
    flow_graph graph = {0};
    bool found;

    blocks_collect(&graph.blocks, function);
    ARRAY_RESIZE(&graph.edges_in, count);
    for (size_t i = 0; i < count; i++)
        count_edges_from(&graph, i, 1);
    for (size_t i = 0; i < count; i++)
        if (graph.edges_in.items[i] == 0)
            *ARRAY_PUSH(&graph.ready) = i;
    for (size_t i = 0; i < graph.ready.count; i++)
        count_edges_from(&graph, graph.ready.items[i], -1);
    found = graph.ready.count < count;
    ARRAY_FREE(&graph.blocks);
    ARRAY_FREE(&graph.edges_in);
    ARRAY_FREE(&graph.ready);
    return found;
}

static bool is_too_small(LLVMValueRef function, uint32_t min_size)
{
    uint32_t size = 0;

    FOR_EACH_INSTRUCTION (instruction, function)
        if (++size >= min_size)
            return false;
    return !has_loop(function);
}

nxp_skip_reason procedure_skip_reason(const procedure *subject, const rule_set *rules)
{
    if (ir_has_attribute(subject->function, "naked"))
        return NXP_SKIP_NAKED;
    if (is_opted_out(subject))
        return NXP_SKIP_OPTED_OUT;
    if (is_filtered(subject, rules))
        return NXP_SKIP_FILTERED;
    if (is_too_small(subject->function, rules->min_size))
        return NXP_SKIP_TOO_SMALL;
    if (ir_has_attribute(subject->function, "presplitcoroutine") ||
        writes_own_unwind_data(subject->function))
        return NXP_SKIP_UNSUPPORTED;
    return NXP_SKIP_NONE;
}
