/* A block's number is its place in the order of their addresses. */
#include "pass/blocks.h"

#include <stdint.h>

static int compare_blocks(const void *a, const void *b)
{
    return COMPARE((uintptr_t)*(const LLVMBasicBlockRef *)a,
                   (uintptr_t)*(const LLVMBasicBlockRef *)b);
}

void blocks_collect(block_set *blocks, LLVMValueRef function)
{
    ARRAY_RESIZE(blocks, llvm.CountBasicBlocks(function));
    llvm.GetBasicBlocks(function, blocks->items);
    ARRAY_SORT(blocks, compare_blocks);
}

size_t blocks_index(const block_set *blocks, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef *found =
        bsearch(&block, blocks->items, blocks->count, ARRAY_ITEM_SIZE(blocks), compare_blocks);

    return (size_t)(found - blocks->items);
}
