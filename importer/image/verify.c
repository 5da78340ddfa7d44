/* Checks that every site is a whole call to its hook, and that no path leaves a procedure without
 * passing its entry site and then an exit site.
 *
 * The second check carries a phase along the control flow. Code that only a switch or an exception
 * reaches is taken to be in the body. Funclets are functions of their own, and are not checked. */
#include "image/verify.h"

#include "image/code.h"
#include "support/memory.h"

#include <inttypes.h>

typedef enum { PHASE_PROLOGUE = 1, PHASE_BODY = 2, PHASE_EPILOGUE = 4 } code_phase;

typedef struct {
    size_t index;
    code_phase phase;
} flow_step;

typedef ARRAY_OF(flow_step) flow_steps;

typedef struct {
    const image_file *image;
    verify_report *report;
    uint32_t hook_rva, flush_hook_rva;
    const image_procedure *procedure;
    code_function code;
    uint8_t *phases;     /* for each instruction, the phases in which it is reached */
    flow_steps certain;  /* still to visit */
    flow_steps doubtful; /* reached only if the call before them returns */
} verifier;

static void problem(verifier *check, uint32_t rva, const char *format, ...) PRINTF_LIKE(3, 4);

static void problem(verifier *check, uint32_t rva, const char *format, ...)
{
    byte_buffer text = {0};

    buffer_printf(&text, "%s, at 0x%" PRIx32 ": ", check->procedure->name, rva);
    BUFFER_FORMAT(&text, format);
    strings_add_owned(&check->report->problems, buffer_take(&text));
}

/* A stripped image does not name its hooks, so a hook is what most of its sites call. */
static uint32_t find_hook(const image_file *image, bool flush)
{
    uint32_t leader = 0;
    size_t lead = 0;

    for (size_t i = 0; i < image->sites.count; i++) {
        const image_site *site = &image->sites.items[i];
        byte_cursor bytes = pe_bytes_at(&image->pe, site->rva);

        if ((site->type == NXP_ENTRY_FLUSH) != flush || cursor_u8(&bytes) != NXP_SITE_ON)
            continue;
        uint32_t target = site->rva + NXP_SITE_SIZE + cursor_u32(&bytes);
        if (lead == 0)
            leader = target;
        lead = target == leader ? lead + 1 : lead - 1;
    }

    const pe_section *section = pe_section_at(&image->pe, leader);
    return section && section->executable ? leader : 0;
}

static void check_site(verifier *check, const image_site *site)
{
    const pe_function *range = &check->code.range;
    const code_instruction *call = code_at(&check->code, site->rva);
    const char *name = image_site_name(site->type);
    uint32_t hook = site->type == NXP_ENTRY_FLUSH ? check->flush_hook_rva : check->hook_rva;
    bool outside = site->rva < range->start_rva || site->rva >= range->end_rva;

    if (outside && site->type >= NXP_ENTRY_ZONE_ENTER)
        return; /* in a funclet */
    if (outside)
        problem(check, site->rva, "the %s site lies outside the procedure", name);
    else if (!call)
        problem(check, site->rva, "the %s site is not the start of an instruction", name);
    else if (call->size != NXP_SITE_SIZE ||
             check->code.bytes[site->rva - range->start_rva] != NXP_SITE_ON)
        problem(check, site->rva, "the %s site is not a five-byte call", name);
    else if (!hook || call->target_rva != hook)
        problem(check, site->rva, "the %s site does not call its hook", name);
    else if (site->rva - range->start_rva < range->prologue_size)
        problem(check, site->rva, "the %s site lies inside the prologue", name);
}

static void check_sites(verifier *check)
{
    const image_procedure *procedure = check->procedure;
    size_t entries = 0;

    for (size_t i = 0; i < procedure->site_count; i++) {
        const image_site *site = &procedure->sites[i];

        entries += site->type == NXP_ENTRY_ENTER;
        if (i && site->rva == site[-1].rva)
            problem(check, site->rva, "the table lists this site twice");
        check_site(check, site);
    }
    if (entries != 1)
        problem(check, procedure->code_rva, "it has %zu entry sites, not one", entries);
    check->report->sites += procedure->site_count;
}

/* A jump to the first instruction is a tail call to itself. One to the very end is never taken: it
 * stands for an unreachable block. */
static bool leaves(const code_function *code, const code_instruction *instruction)
{
    if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH)
        return instruction->target_rva <= code->range.start_rva ||
               instruction->target_rva > code->range.end_rva;
    return instruction->flow == FLOW_RETURN || instruction->flow == FLOW_TAIL_CALL;
}

static void queue(verifier *check, flow_steps *steps, uint32_t rva, code_phase phase)
{
    const code_instruction *instruction = code_at(&check->code, rva);

    if (instruction)
        *ARRAY_PUSH(steps) =
            (flow_step){(size_t)(instruction - check->code.instructions.items), phase};
}

/* After a call that never returns comes some other path's code, perhaps behind padding. */
static void queue_after_call(verifier *check, uint32_t rva, code_phase phase)
{
    const code_instruction *next = code_at(&check->code, rva);

    while (next && next->flow == FLOW_PADDING && !next->is_target)
        next = code_at(&check->code, next->rva + next->size);
    if (next)
        queue(check, next->is_target ? &check->doubtful : &check->certain, next->rva, phase);
}

static void visit(verifier *check, flow_step step)
{
    const code_instruction *instruction = &check->code.instructions.items[step.index];
    const image_site *site = image_site_at(check->procedure, instruction->rva);
    uint32_t next = instruction->rva + instruction->size;
    code_phase phase = step.phase;

    if (check->phases[step.index] & phase)
        return;
    check->phases[step.index] |= (uint8_t)phase;
    if (site && site->type == NXP_ENTRY_ENTER)
        phase = PHASE_BODY;
    else if (site && site->type == NXP_ENTRY_EXIT)
        phase = PHASE_EPILOGUE;

    if (instruction->flow == FLOW_CALL && !site)
        queue_after_call(check, next, phase);
    else if (instruction->flow <= FLOW_BRANCH)
        queue(check, &check->certain, next, phase);
    if ((instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP) &&
        !leaves(&check->code, instruction))
        queue(check, &check->certain, instruction->target_rva, phase);
}

static void spread(verifier *check, flow_step root)
{
    *ARRAY_PUSH(&check->doubtful) = root;
    while (check->doubtful.count) {
        flow_step step = check->doubtful.items[--check->doubtful.count];

        if (!check->phases[step.index])
            visit(check, step);
        while (check->certain.count)
            visit(check, check->certain.items[--check->certain.count]);
    }
}

static void assign_phases(verifier *check)
{
    const code_instruction *instructions = check->code.instructions.items;
    size_t count = check->code.instructions.count;

    if (count)
        spread(check, (flow_step){0, PHASE_PROLOGUE});
    /* Start where no jump leads, since a jump's target takes its phase from the jump. */
    for (int targets = 0; targets < 2; targets++)
        for (size_t i = 0; i < count; i++)
            if (instructions[i].is_target == targets && instructions[i].flow != FLOW_PADDING)
                spread(check, (flow_step){i, PHASE_BODY});
}

static void check_instruction(verifier *check, const code_instruction *instruction, unsigned phases)
{
    const image_site *site = image_site_at(check->procedure, instruction->rva);
    uint32_t target = instruction->target_rva;

    if (leaves(&check->code, instruction)) {
        check->report->returns++;
        if (phases != PHASE_EPILOGUE)
            problem(check, instruction->rva, "a path to this %s passes no exit site",
                    instruction->flow == FLOW_RETURN ? "return" : "tail call");
    }
    if (site && site->type != NXP_ENTRY_ENTER && (phases & PHASE_PROLOGUE))
        problem(check, site->rva, "a path to this %s site passes no entry site",
                image_site_name(site->type));
    if (site && site->type == NXP_ENTRY_ENTER && phases != PHASE_PROLOGUE)
        problem(check, site->rva, "the entry site can run other than at the entry");
    if (!site && target && (target == check->hook_rva || target == check->flush_hook_rva))
        problem(check, instruction->rva, "this call to the hook is not in the table");
}

static void check_procedure(verifier *check)
{
    code_function *code = &check->code;

    if (!code_decode(&check->image->pe, check->procedure->code_rva, code)) {
        problem(check, check->procedure->code_rva, "the function table has no code for it");
        return;
    }
    if (code->undecodable_rva)
        problem(check, code->undecodable_rva, "these bytes are not an instruction");
    check_sites(check);
    check->phases = memory_alloc(code->instructions.count, 1);
    assign_phases(check);
    for (size_t i = 0; i < code->instructions.count; i++)
        check_instruction(check, &code->instructions.items[i], check->phases[i]);
    check->report->instructions += code->instructions.count;
    free(check->phases);
}

void image_verify(const image_file *image, verify_report *report)
{
    verifier check = {.image = image,
                      .report = report,
                      .hook_rva = find_hook(image, false),
                      .flush_hook_rva = find_hook(image, true)};
    const image_procedure *previous = NULL;
    uint32_t previous_end = 0;

    for (size_t i = 0; i < image->procedures.count; i++) {
        check.procedure = &image->procedures.items[i];
        if (check.procedure->skipped)
            continue;
        if (previous && check.procedure->code_rva < previous_end) {
            problem(&check, check.procedure->code_rva, "it shares its code with %s",
                    previous->name);
            continue;
        }
        check_procedure(&check);
        if (check.code.bytes) {
            previous = check.procedure;
            previous_end = check.code.range.end_rva;
        }
        code_free(&check.code);
    }
    ARRAY_FREE(&check.certain);
    ARRAY_FREE(&check.doubtful);
}
