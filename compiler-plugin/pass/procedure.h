/* What the table says about one function, and whether it gets hooks. */
#ifndef PASS_PROCEDURE_H
#define PASS_PROCEDURE_H

#include "nxp_image.h"
#include "pass/ir.h"
#include "pass/rules.h"

/* Marks a function that the pass has dealt with, or made. */
#define PROCEDURE_SEEN_TAG "nxprof-seen"

/* Owns its strings, which are valid UTF-8. */
typedef struct {
    LLVMValueRef function;
    char *name, *linkage_name, *unit, *source_file;
    uint64_t stable_id;
    uint32_t line;
    uint16_t flags;
    nxp_skip_reason skip_reason;
    bool in_comdat; /* its code will have a section of its own, which the linker may drop */
} procedure;

/* Fills all but skip_reason. */
void procedure_describe(procedure *out, const ir_editor *editor, LLVMValueRef function);
nxp_skip_reason procedure_skip_reason(const procedure *subject, const rule_set *rules);
void procedure_free(procedure *subject);

#endif
