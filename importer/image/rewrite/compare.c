/* Checks a hooked copy against its original, without the plans that made it.
 *
 * It walks the two side by side, from every place that control is known to reach. Both walks pass
 * through jumps, and the copy's over sites. What remains must be the same instructions, and any
 * change to the original's bytes that no walk has explained is a problem. */
#include "image/rewrite/rewrite.h"

#include "image/rewrite/frames.h"
#include "image/rewrite/survey.h"
#include "support/memory.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_JUMPS = 64, MOST_PROBLEMS = 1000 };
enum { BYTE_MAY_DIFFER = 1, BYTE_COMPARED = 2 };

typedef struct {
    uint32_t own_rva, copy_rva;
} place_pair;

typedef struct {
    const image_file *copy;
    const pe_image *original;
    code_survey survey;
    verify_report *report;
    const pe_section *stubs;
    uint32_t hook_rvas[2];      /* for other sites, and for flush sites */
    ARRAY_OF(image_site) sites; /* by address; procedure_rva is 0 once a walk has passed it */
    uint8_t *bytes;             /* BYTE_ flags for the original's file */
    uint32_t *twins;            /* for each byte of the stubs, the instruction that it stands for */
    ARRAY_OF(place_pair) pending;
} comparison;

static void problem(comparison *self, uint32_t rva, const char *text)
{
    if (self->report->problems.count < MOST_PROBLEMS)
        strings_addf(&self->report->problems, "at 0x%" PRIx32 ": %s", rva, text);
}

static int compare_sites(const void *a, const void *b)
{
    return COMPARE(((const image_site *)a)->rva, ((const image_site *)b)->rva);
}

static bool is_in_stub(const comparison *self, uint32_t rva)
{
    return rva - self->stubs->rva < self->stubs->bytes.size;
}

static uint8_t *flags_at(const comparison *self, uint32_t rva, size_t size)
{
    const uint8_t *bytes = self->original->tables.at(&self->original->tables, rva, size);

    return bytes && size ? self->bytes + (bytes - self->original->file.data) : NULL;
}

static void allow_change(comparison *self, uint32_t rva, size_t size)
{
    uint8_t *flags = flags_at(self, rva, size);

    for (size_t i = 0; flags && i < size; i++)
        flags[i] |= BYTE_MAY_DIFFER;
}

/* Steps over the bytes, if they come next. */
static bool take(byte_cursor *code, const void *bytes, size_t size)
{
    return cursor_left(code) >= size && memcmp(code->data + code->offset, bytes, size) == 0 &&
           cursor_bytes(code, size);
}

#define TAKE(code, text) take(code, text, sizeof(text) - 1)

/* Returns the operand of `sub rsp` or `add rsp`, or 0. */
static uint32_t take_stack_move(byte_cursor *code, uint8_t operation)
{
    if (take(code, (uint8_t[]){0x48, 0x83, operation}, 3))
        return cursor_u8(code);
    return take(code, (uint8_t[]){0x48, 0x81, operation}, 3) ? cursor_u32(code) : 0;
}

static void check_hook(comparison *self, const image_site *site, byte_cursor *code)
{
    bool is_call = cursor_u8(code) == NXP_SITE_ON;
    uint32_t hook = site->rva + NXP_SITE_SIZE + cursor_u32(code);
    uint32_t *known = &self->hook_rvas[site->type == NXP_ENTRY_FLUSH];
    const pe_section *home = pe_section_at(&self->copy->pe, hook);

    *known = *known ? *known : hook;
    if (!is_call || hook != *known || !home || strcmp(home->name, NXP_CODE_SECTION) != 0)
        problem(self, site->rva, "the site does not call its hook");
}

/* If a site's whole sequence starts at `*rva`, steps past it and returns its type. Otherwise 0. */
static nxp_entry_type pass_site(comparison *self, uint32_t *rva)
{
    byte_cursor code = pe_bytes_at(&self->copy->pe, *rva);
    uint32_t frame = take_stack_move(&code, 0xEC);
    bool saves = frame && TAKE(&code, "\x4C\x89\x14\x24\x4C\x89\x5C\x24\x08");
    bool has_room =
        TAKE(&code, NXP_ROOM_HEAD) && cursor_bytes(&code, 4) && TAKE(&code, NXP_ROOM_TAIL);
    if (TAKE(&code, "\x48\xB8") && cursor_u64(&code) != NXP_FLUSH_TERMINATES)
        return 0;

    const image_site key = {.rva = *rva + (uint32_t)code.offset};
    image_site *site = ARRAY_FIND(&self->sites, &key, compare_sites);
    if (!site || (frame && site->type > NXP_ENTRY_EXIT))
        return 0;
    check_hook(self, site, &code);
    if (has_room != (site->type == NXP_ENTRY_ENTER) ||
        (saves && !TAKE(&code, "\x4C\x8B\x14\x24\x4C\x8B\x5C\x24\x08")) ||
        (frame && take_stack_move(&code, 0xC4) != frame))
        problem(self, site->rva, "the site does not keep the registers and the stack");
    site->procedure_rva = 0;
    *rva += (uint32_t)code.offset;
    return site->type;
}

/* These two fail where nothing decodes, and in a loop of jumps. */
static bool arrive_in_original(const comparison *self, uint32_t rva, code_instruction *one)
{
    for (int i = 0; i < MOST_JUMPS && code_decode_one(self->original, rva, one); i++) {
        if (one->flow != FLOW_JUMP)
            return true;
        rva = one->target_rva;
    }
    return false;
}

static bool arrive_in_copy(comparison *self, uint32_t rva, code_instruction *one, unsigned *passed)
{
    for (int i = 0; i < 4 * MOST_JUMPS; i++) {
        nxp_entry_type type = is_in_stub(self, rva) ? pass_site(self, &rva) : 0;

        *passed |= 1U << type;
        if (type)
            continue;
        if (!code_decode_one(&self->copy->pe, rva, one))
            return false;
        if (is_in_stub(self, rva) && !nxp_pe_function_at(&self->copy->pe.tables, rva))
            problem(self, rva, "this instruction of a stub has no unwind data");
        if (one->flow != FLOW_JUMP)
            return true;
        allow_change(self, rva, one->size);
        rva = one->target_rva;
    }
    return false;
}

static bool is_same(const comparison *self, const code_instruction *own,
                    const code_instruction *twin)
{
    const uint8_t *a = pe_bytes_at(self->original, own->rva).data;
    const uint8_t *b = pe_bytes_at(&self->copy->pe, twin->rva).data;
    size_t rest = own->distance_at ? own->distance_at + sizeof(uint32_t) : 0;

    if (own->flow != twin->flow || own->memory_rva != twin->memory_rva ||
        !own->target_rva != !twin->target_rva)
        return false;
    if (own->flow == FLOW_BRANCH && !(own->traits & CODE_IS_UNUSUAL))
        return ((a[own->distance_at - 1] ^ b[twin->distance_at - 1]) & 0xE) == 0;
    if (own->target_rva)
        return own->target_rva == twin->target_rva;
    return own->size == twin->size && memcmp(a, b, own->distance_at) == 0 &&
           memcmp(a + rest, b + rest, own->size - rest) == 0;
}

static int compare_code(const void *key, const void *item)
{
    return COMPARE(*(const uint32_t *)key, ((const image_procedure *)item)->code_rva);
}

static bool is_timed(const comparison *self, uint32_t rva)
{
    const nxp_pe *tables = &self->copy->pe.tables;
    uint32_t start = nxp_pe_function_start(tables, nxp_pe_function_at(tables, rva));
    const image_procedure *owner = ARRAY_FIND(&self->copy->procedures, &start, compare_code);

    return owner && !owner->skipped && !owner->skip_reason;
}

/* False if the pair has been compared before, or cannot be one. */
static bool is_new_pair(comparison *self, uint32_t own_rva, uint32_t copy_rva)
{
    if (is_in_stub(self, copy_rva)) {
        uint32_t *twin = &self->twins[copy_rva - self->stubs->rva], known = *twin;

        *twin = own_rva;
        if (known && known != own_rva)
            problem(self, copy_rva, "this instruction of a stub stands for two of the original");
        return !known;
    }

    uint8_t *flags = flags_at(self, own_rva, 1), known = *flags;
    if (own_rva != copy_rva)
        problem(self, own_rva, "the copy goes elsewhere than the original");
    *flags |= BYTE_COMPARED;
    return own_rva == copy_rva && !(known & BYTE_COMPARED);
}

static void follow(comparison *self, const code_instruction *own, const code_instruction *twin)
{
    uint32_t next = twin->rva + twin->size, target = twin->target_rva;

    if (own->flow == FLOW_BRANCH) {
        bool is_inverted = (pe_bytes_at(self->original, own->rva).data[own->distance_at - 1] ^
                            pe_bytes_at(&self->copy->pe, twin->rva).data[twin->distance_at - 1]) &
                           1;

        allow_change(self, twin->rva + twin->distance_at, (size_t)twin->size - twin->distance_at);
        *ARRAY_PUSH(&self->pending) = (place_pair){own->target_rva, is_inverted ? next : target};
        next = is_inverted ? target : next;
    }
    if (own->flow <= FLOW_BRANCH)
        *ARRAY_PUSH(&self->pending) = (place_pair){own->rva + own->size, next};
}

/* Returns a bit for each type of site that the copy passes before the first instruction. */
static unsigned compare_at(comparison *self, place_pair at)
{
    code_instruction own, twin;
    unsigned passed = 0;
    bool has_own = arrive_in_original(self, at.own_rva, &own);

    if (arrive_in_copy(self, at.copy_rva, &twin, &passed) != has_own)
        problem(self, at.own_rva, "only one of the two has an instruction to go on with");
    else if (has_own && twin.flow == FLOW_RETURN && !(passed & 1U << NXP_ENTRY_EXIT) &&
             is_timed(self, twin.rva))
        problem(self, own.rva, "a path to this return passes no exit site");
    else if (has_own && is_new_pair(self, own.rva, twin.rva) &&
             (survey_marks(&self->survey, own.rva) & MARK_START || own.rva != twin.rva)) {
        self->report->instructions++;
        self->report->returns += own.flow == FLOW_RETURN || own.flow == FLOW_TAIL_CALL;
        if (is_same(self, &own, &twin))
            follow(self, &own, &twin);
        else
            problem(self, own.rva, "the copy has another instruction");
    }
    return passed;
}

static unsigned walk_from(comparison *self, uint32_t rva)
{
    unsigned passed = compare_at(self, (place_pair){rva, rva});

    while (self->pending.count)
        compare_at(self, self->pending.items[--self->pending.count]);
    return passed;
}

static void walk_code(comparison *self)
{
    for (size_t i = 0; i < self->copy->procedures.count; i++) {
        const image_procedure *procedure = &self->copy->procedures.items[i];

        if (!(walk_from(self, procedure->code_rva) & 1U << NXP_ENTRY_ENTER) && !procedure->skipped)
            problem(self, procedure->code_rva, "the procedure does not begin with its entry site");
    }
    FOR_EACH_PART (&self->survey, part)
        FOR_EACH_INSTRUCTION_OF (&self->survey, part, one)
            if (part->is_sound && self->survey.marks[one->rva] & MARK_PINNED)
                walk_from(self, one->rva);
    /* What is left was changed for the sake of code that nothing is seen to reach. */
    FOR_EACH_PART (&self->survey, part) {
        FOR_EACH_INSTRUCTION_OF (&self->survey, part, one) {
            const void *twin =
                self->copy->pe.tables.at(&self->copy->pe.tables, one->rva, one->size);

            if (twin && !*flags_at(self, one->rva, 1) &&
                !(*flags_at(self, one->rva + one->size - 1U, 1) & BYTE_MAY_DIFFER) &&
                memcmp(twin, pe_bytes_at(self->original, one->rva).data, one->size) != 0)
                walk_from(self, one->rva);
        }
    }
}

static void compare_frames(comparison *self, const nxp_pe_function *entry)
{
    const nxp_pe_function *twin = nxp_pe_function_before(&self->copy->pe.tables, entry->start_rva);
    frame_state own, other;

    if (entry->start_rva == entry->end_rva ||
        !frames_read(self->original, entry, FRAMES_BODY, &own))
        return;
    if (!twin || twin->start_rva != entry->start_rva || twin->end_rva != entry->end_rva ||
        !frames_read(&self->copy->pe, twin, FRAMES_BODY, &other) ||
        own.code_count != other.code_count || own.frame_register != other.frame_register ||
        memcmp(own.codes, other.codes, own.code_count * sizeof *own.codes) != 0 ||
        (own.handler_flags && own.handler_data_rva != other.handler_data_rva))
        problem(self, entry->start_rva, "the copy has other unwind data for this code");
    if (own.handler_flags) {
        allow_change(self, own.primary.unwind_rva, 1);
        allow_change(self, own.handler_data_rva - 4, 4);
    }
}

static void compare_sections(comparison *self)
{
    const full_header *header = format_header(self->original);
    nxp_pe_range debug = header->directories[NXP_PE_DEBUG];

    allow_change(self,
                 header->directories[DIRECTORY_LOAD_CONFIG].rva +
                     (uint32_t)offsetof(load_config, call_targets),
                 sizeof(guard_table));
    for (uint32_t at = offsetof(nxp_pe_debug, offset);
         at < debug.size && flags_at(self, debug.rva + at, 4); at += sizeof(nxp_pe_debug))
        allow_change(self, debug.rva + at, 4);
    for (size_t i = 0; i < self->original->sections.count; i++) {
        const pe_section *own = &self->original->sections.items[i];
        const uint8_t *twin =
            self->copy->pe.tables.at(&self->copy->pe.tables, own->rva, own->bytes.size);
        const uint8_t *flags = flags_at(self, own->rva, own->bytes.size);

        if (flags && !twin)
            problem(self, own->rva, "the copy lacks this section");
        for (uint32_t at = 0; flags && twin && at < own->bytes.size; at++)
            if (twin[at] != own->bytes.data[at] && !(flags[at] & BYTE_MAY_DIFFER))
                problem(self, own->rva + at, "this byte differs from the original's");
    }
}

void rewrite_verify(const image_file *copy, const image_file *original, verify_report *report)
{
    comparison self = {copy, &original->pe, .report = report,
                       .stubs = pe_section_named(&copy->pe, NXP_STUB_SECTION)};
    error_info cause = {0};

    if (!self.stubs || !format_check(&original->pe, &cause) ||
        !survey_make(&self.survey, original, &cause)) {
        problem(&self, 0, "the copy has no stubs, or its original could not have been hooked");
        survey_free(&self.survey);
        return;
    }
    self.bytes = memory_alloc(original->pe.file.size, 1);
    self.twins = memory_alloc(self.stubs->bytes.size + 1, sizeof *self.twins);
    for (size_t i = 0; i < copy->sites.count; i++)
        *ARRAY_PUSH(&self.sites) = copy->sites.items[i];
    ARRAY_SORT(&self.sites, compare_sites);
    walk_code(&self);
    for (size_t i = 0; i < self.sites.count; i++)
        if (self.sites.items[i].procedure_rva)
            problem(&self, self.sites.items[i].rva, "nothing leads to this site");
    report->sites = self.sites.count;
    for (size_t i = 0; i < original->pe.tables.function_count; i++)
        compare_frames(&self, &original->pe.tables.functions[i]);
    compare_sections(&self);
    ARRAY_FREE(&self.pending);
    ARRAY_FREE(&self.sites);
    free(self.twins);
    free(self.bytes);
    survey_free(&self.survey);
}
