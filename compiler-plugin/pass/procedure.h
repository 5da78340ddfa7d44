/* What the table says about one function, and whether it gets hooks. */
#ifndef PASS_PROCEDURE_H
#define PASS_PROCEDURE_H

#include "nxp_image.h"
#include "pass/ir.h"
#include "support/rules/rules.h"

/* Marks a function that the pass has dealt with, or made. */
#define PROCEDURE_SEEN_TAG "nxprof-seen"

/* A function, or a zone in one. Owns its strings, which are valid UTF-8. */
typedef struct procedure {
    LLVMValueRef function;
    char *name, *linkage_name, *unit, *source_file;
    uint64_t stable_id;
    uint32_t line;
    uint16_t flags;
    nxp_skip_reason skip_reason;
    bool in_comdat; /* its code will have a section of its own, which the linker may drop */
    ARRAY_OF(struct procedure) zones; /* a function's */
    size_t parent;                    /* a zone's: the scope around it */
    size_t entry_offset;              /* a zone's: from the first of its function's table entries */
} procedure;

/* Scope 0 is the function itself, and scope N its Nth zone. */
static inline const procedure *procedure_scope(const procedure *owner, size_t scope)
{
    return scope == 0 ? owner : &owner->zones.items[scope - 1];
}

/* Fills all but skip_reason. */
void procedure_describe(procedure *out, const ir_editor *editor, LLVMValueRef function);
/* `marker` is the call that begins the zone. Takes `name`. */
void procedure_describe_zone(procedure *out, const procedure *owner, LLVMValueRef marker,
                             char *name);
nxp_skip_reason procedure_skip_reason(const procedure *subject, const rule_set *rules);
void procedure_free(procedure *subject);

#endif
