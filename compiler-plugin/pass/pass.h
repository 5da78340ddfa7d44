/* The pass, as its two routes see it: the plugin inside Clang, and the bitcode tool. */
#ifndef PASS_PASS_H
#define PASS_PASS_H

#include "support/error.h"

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Instruments every function that it has not seen before. `rules` are lines for rules_add. */
bool pass_run(LLVMModuleRef module, const char *const *rules, size_t rule_count, error_info *error);

#ifdef __cplusplus
}
#endif

#endif
