/* Chooses which of a function's instructions move into its stub.
 *
 * An instruction with a site moves. Where control can still arrive at a moved instruction's old
 * place, a gate stands there: a five-byte jump to the stub, over bytes that nothing else needs. */
#ifndef IMAGE_REWRITE_PLAN_H
#define IMAGE_REWRITE_PLAN_H

#include "image/rewrite/survey.h"

enum { GATE_SIZE = 5 };
#define NO_STEP SIZE_MAX

typedef enum { PLAN_ALL_SITES, PLAN_EXITS, PLAN_ENTRY } plan_level;

typedef struct {
    const code_instruction *code;
    const code_part *part;
    size_t target;               /* the step that it branches to, or NO_STEP */
    nxp_entry_type arrival_site; /* or 0; the function's own branches pass it by */
    nxp_entry_type site;         /* or 0; before the instruction, or for a branch on its way out */
    bool terminates;             /* the flush site's call is TerminateProcess */
    bool is_exit;
    bool is_closing; /* an exit, or one of the pops before it */
    bool is_pinned, is_fallen_into, is_movable;
    bool is_moved, has_gate;
    uint32_t gate_to_rva, moved_rva; /* for the stub's writer */
} plan_step;

/* Starts as {0}, and can be used again. Release with ARRAY_FREE. */
typedef ARRAY_OF(plan_step) function_plan;

/* Fails if there is no room for the level's sites. */
bool plan_function(const code_survey *survey, const code_part *head, plan_level level,
                   function_plan *plan);

/* Such a branch can be redirected where it stands. */
static inline bool plan_is_far(const code_instruction *branch)
{
    return branch->size - branch->distance_at == sizeof(uint32_t);
}

#endif
