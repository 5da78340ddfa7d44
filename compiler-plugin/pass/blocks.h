/* Numbers a function's basic blocks, for walks of its control flow. */
#ifndef PASS_BLOCKS_H
#define PASS_BLOCKS_H

#include "pass/ir.h"
#include "support/list.h"

/* Starts as {0}, and ends with ARRAY_FREE. */
typedef ARRAY_OF(LLVMBasicBlockRef) block_set;

void blocks_collect(block_set *blocks, LLVMValueRef function);
size_t blocks_index(const block_set *blocks, LLVMBasicBlockRef block);

#endif
