/* Decodes an image's code: what the function table covers, then the leaves in its gaps.
 *
 * Compilers put data in a function only at its end, as tables of jumps, so each part is decoded in
 * one sweep that stops at the first byte that an instruction reads. */
#include "image/rewrite/survey.h"

#include "support/memory.h"

#include <inttypes.h>

enum { FUNCTION_ALIGNMENT = 16, MOST_ROUNDS = 8 };

bool survey_is_code(const code_survey *survey, uint32_t rva)
{
    const pe_section *section = rva < survey->code_end ? pe_section_at(survey->pe, rva) : NULL;

    return section && section->executable && rva - section->rva < section->bytes.size;
}

static int compare_place(const void *key, const void *item)
{
    uint32_t rva = *(const uint32_t *)key;
    const code_part *part = item;

    return rva < part->start_rva ? -1 : rva >= part->end_rva;
}

code_part *survey_part_at(const code_survey *survey, uint32_t rva)
{
    return ARRAY_FIND(&survey->parts, &rva, compare_place);
}

static int compare_parts(const void *a, const void *b)
{
    return COMPARE(((const code_part *)a)->start_rva, ((const code_part *)b)->start_rva);
}

static bool is_within(const code_part *part, uint32_t rva)
{
    return rva >= part->start_rva && rva < part->end_rva;
}

static uint32_t word_at(const code_survey *survey, uint32_t rva)
{
    byte_cursor bytes = pe_bytes_at(survey->pe, rva);

    return cursor_u32(&bytes);
}

/* Microsoft's tables hold RVAs, and others' hold distances from the table. */
static void mark_data(code_survey *survey, const code_part *part, const code_instruction *one)
{
    uint32_t place = one->memory_rva;

    if (one->table_rva % 4 == 0 && survey_is_code(survey, one->table_rva) &&
        survey_is_code(survey, word_at(survey, one->table_rva)))
        survey_set(survey, one->table_rva, MARK_DATA);
    if (!place || !survey_is_code(survey, place))
        return;
    if (!(one->traits & CODE_TAKES_ADDRESS) ||
        ((int32_t)word_at(survey, place) < 0 && is_within(part, place + word_at(survey, place))))
        survey_set(survey, place, MARK_DATA);
}

static void sweep(code_survey *survey, code_part *part)
{
    code_instruction one;

    part->first = survey->instructions.count;
    part->is_sound = true;
    for (uint32_t rva = part->start_rva; rva < part->end_rva && !(survey->marks[rva] & MARK_DATA);
         rva += one.size) {
        if (!code_decode_one(survey->pe, rva, &one) || rva + one.size > part->end_rva) {
            part->is_sound = false;
            break;
        }
        *ARRAY_PUSH(&survey->instructions) = one;
        mark_data(survey, part, &one);
    }
    part->count = survey->instructions.count - part->first;
}

/* Drops what was decoded from data, which a later part may have been the first to read. */
static void trim(code_survey *survey, code_part *part)
{
    const code_instruction *first = survey->instructions.items + part->first;
    uint32_t data = part->start_rva;

    while (data < part->end_rva && !(survey->marks[data] & MARK_DATA))
        data++;
    while (part->count && first[part->count - 1].rva + first[part->count - 1].size > data)
        part->count--;
    if (data < part->end_rva)
        part->is_sound =
            data == (part->count ? first[part->count - 1].rva + first[part->count - 1].size
                                 : part->start_rva);
}

static void note_reference(code_survey *survey, const code_part *part, const code_instruction *one)
{
    bool is_sure = part->is_sound && part->is_proven;

    if (one->target_rva) {
        survey_set(survey, one->target_rva,
                   one->flow == FLOW_CALL ? MARK_ENTERED | MARK_PINNED
                   : is_sure              ? MARK_BRANCHED
                                          : MARK_BRANCHED | MARK_PINNED);
        if (!is_within(part, one->target_rva) && part->is_sound)
            *ARRAY_PUSH(is_sure ? &survey->proven : &survey->likely) = one->target_rva;
    }
    if (one->table_rva && survey_marks(survey, one->table_rva) & MARK_DATA)
        *ARRAY_PUSH(&survey->tables) = one->table_rva;
    if (!one->memory_rva || !(one->traits & CODE_TAKES_ADDRESS))
        return;
    *ARRAY_PUSH(&survey->tables) = one->memory_rva;
    survey_set(survey, one->memory_rva, MARK_ENTERED | MARK_PINNED);
    if (survey_is_code(survey, one->memory_rva))
        *ARRAY_PUSH(&survey->likely) = one->memory_rva;
}

static void mark_plain_code(code_survey *survey, const code_part *part)
{
    FOR_EACH_INSTRUCTION_OF (survey, part, one)
        if (one->flow == FLOW_SWITCH)
            return;
    FOR_EACH_INSTRUCTION_OF (survey, part, one)
        for (uint32_t rva = one->rva; rva < one->rva + one->size; rva++)
            survey->marks[rva] |= MARK_PLAIN_CODE;
}

static void accept(code_survey *survey, code_part *part)
{
    for (uint32_t rva = part->start_rva; rva < part->end_rva; rva++)
        survey->marks[rva] |= MARK_COVERED;
    FOR_EACH_INSTRUCTION_OF (survey, part, one)
        survey->marks[one->rva] |= MARK_START;
    FOR_EACH_INSTRUCTION_OF (survey, part, one)
        if (is_within(part, one->target_rva) && !(survey->marks[one->target_rva] & MARK_START))
            part->is_sound = false;
    FOR_EACH_INSTRUCTION_OF (survey, part, one)
        note_reference(survey, part, one);
    if (part->is_sound && part->is_proven)
        mark_plain_code(survey, part);
}

static bool read_function_table(code_survey *survey, error_info *error)
{
    const nxp_pe *tables = &survey->pe->tables;
    uint32_t previous_end = 0;

    for (size_t i = 0; i < tables->function_count; i++) {
        const nxp_pe_function *entry = &tables->functions[i];

        if (entry->start_rva == entry->end_rva)
            continue;
        if (entry->start_rva < previous_end || entry->end_rva < entry->start_rva ||
            !survey_is_code(survey, entry->start_rva) ||
            !tables->at(tables, entry->start_rva, entry->end_rva - entry->start_rva))
            return error_set(error,
                             "is damaged: the entry for 0x%" PRIx32
                             " in its function table is out of order, or not in its code",
                             entry->start_rva);
        previous_end = entry->end_rva;
        *ARRAY_PUSH(&survey->parts) =
            (code_part){entry->start_rva, entry->end_rva, entry, .is_proven = true};
    }
    FOR_EACH_PART (survey, part)
        sweep(survey, part);
    FOR_EACH_PART (survey, part) {
        trim(survey, part);
        accept(survey, part);
    }
    return true;
}

static bool is_free_code(const code_survey *survey, uint32_t rva)
{
    return survey_is_code(survey, rva) && !(survey->marks[rva] & (MARK_COVERED | MARK_DATA));
}

/* A leaf ends where its flow does, if no branch leads further. A jump to an aligned address ahead
 * is taken for a tail call. Returns `start` if it does not decode. */
static uint32_t find_leaf_end(const code_survey *survey, uint32_t start, uint32_t limit)
{
    uint32_t rva = start, reach = start;
    code_instruction one;

    while (rva < limit && is_free_code(survey, rva)) {
        if (!code_decode_one(survey->pe, rva, &one) || rva + one.size > limit)
            return start;
        for (uint32_t inside = rva; inside < rva + one.size; inside++)
            if (survey->marks[inside] & MARK_COVERED)
                return start;
        rva += one.size;
        if (survey_is_jump(&one) && one.target_rva > reach && one.target_rva < limit &&
            is_free_code(survey, one.target_rva) &&
            (one.flow == FLOW_BRANCH || one.target_rva % FUNCTION_ALIGNMENT))
            reach = one.target_rva;
        if (one.flow >= FLOW_JUMP && reach < rva)
            break;
    }
    return rva;
}

/* Takes the list, which the leaves that it finds fill again. */
static void add_leaves(code_survey *survey, rva_list *list, bool are_proven)
{
    rva_list starts = *list;

    *list = (rva_list){0};
    format_sort_rvas(&starts);
    for (size_t i = 0, next = 0; i < starts.count; i++) {
        code_part leaf = {starts.items[i], .is_proven = are_proven};

        /* What is only jumped to can be a label of this leaf. */
        while (next < starts.count &&
               (next <= i || !(survey_marks(survey, starts.items[next]) & MARK_ENTERED)))
            next++;
        leaf.end_rva = find_leaf_end(survey, leaf.start_rva,
                                     next < starts.count ? starts.items[next] : survey->code_end);
        if (leaf.end_rva == leaf.start_rva)
            continue;
        sweep(survey, &leaf);
        accept(survey, &leaf);
        *ARRAY_PUSH(&survey->parts) = leaf;
    }
    ARRAY_FREE(&starts);
}

static void find_leaves(code_survey *survey)
{
    bool has_own_data = pe_section_named(survey->pe, ".rdata"); /* so an export in code is code */

    for (size_t i = 0; i < survey->names.count; i++) {
        const image_name *name = &survey->names.items[i];

        if (name->source == NAME_EXPORT)
            survey_set(survey, name->rva, MARK_ENTERED | MARK_PINNED);
        if (name->is_function || (name->source == NAME_EXPORT && has_own_data))
            *ARRAY_PUSH(&survey->proven) = name->rva;
    }
    for (int round = 0; round < MOST_ROUNDS && survey->proven.count; round++)
        add_leaves(survey, &survey->proven, true);
    for (int round = 0; round < MOST_ROUNDS && survey->likely.count; round++)
        add_leaves(survey, &survey->likely, false);
    ARRAY_SORT(&survey->parts, compare_parts);
}

/* Code that belongs to no part can still jump into one. */
static void sweep_the_rest(code_survey *survey, const pe_section *section)
{
    uint32_t end = section->rva + (uint32_t)section->bytes.size;
    code_instruction one;

    for (uint32_t rva = section->rva; rva < end; rva++) {
        if (survey->marks[rva] & MARK_COVERED || !code_decode_one(survey->pe, rva, &one))
            continue;
        if (one.target_rva)
            survey_set(survey, one.target_rva,
                       MARK_PINNED | (one.flow == FLOW_CALL ? MARK_CALLED_UNSEEN : 0));
        if (one.memory_rva && one.traits & CODE_TAKES_ADDRESS) {
            survey_set(survey, one.memory_rva, MARK_PINNED);
            *ARRAY_PUSH(&survey->tables) = one.memory_rva;
        }
        rva += one.size - 1U;
    }
}

/* Padding goes up to the next aligned address at most. Free Pascal's is zeros. */
static void mark_padding(code_survey *survey, uint32_t rva)
{
    enum { IN_USE = MARK_BRANCHED | MARK_PINNED | MARK_DATA | MARK_FROZEN };
    uint32_t end = (uint32_t)format_align(rva, FUNCTION_ALIGNMENT);
    byte_cursor bytes = pe_bytes_at(survey->pe, rva);
    code_instruction one;
    uint32_t zeros = 0;

    while (rva + zeros < end && cursor_left(&bytes) && cursor_u8(&bytes) == 0 &&
           !(survey->marks[rva + zeros] & (IN_USE | MARK_COVERED)))
        zeros++;
    for (; zeros && rva + zeros == end; zeros--)
        survey->marks[rva++] |= MARK_SPARE;
    while (rva < end && !(survey_marks(survey, rva) & IN_USE) &&
           code_decode_one(survey->pe, rva, &one) && rva + one.size <= end &&
           (one.flow == FLOW_PADDING || (one.flow == FLOW_TRAP && one.size == 1))) {
        const code_part *part = survey_part_at(survey, rva);

        if (part && part->start_rva == rva)
            return;
        for (uint32_t last = rva + one.size; rva < last; rva++)
            survey_set(survey, rva, MARK_SPARE);
    }
}

bool survey_make(code_survey *survey, const image_file *image, error_info *error)
{
    const pe_image *pe = &image->pe;

    *survey = (code_survey){.image = image, .pe = pe};
    for (size_t i = 0; i < pe->sections.count; i++)
        if (pe->sections.items[i].executable)
            survey->code_end =
                pe->sections.items[i].rva + (uint32_t)pe->sections.items[i].bytes.size;
    survey->marks = memory_alloc(survey->code_end + 1U, sizeof *survey->marks);
    names_collect(image, &survey->names);
    if (!read_function_table(survey, error))
        return false;
    survey_read_pointers(survey);
    find_leaves(survey);
    for (size_t i = 0; i < pe->sections.count; i++)
        if (pe->sections.items[i].executable)
            sweep_the_rest(survey, &pe->sections.items[i]);
    survey_read_tables(survey);
    FOR_EACH_PART (survey, part)
        FOR_EACH_INSTRUCTION_OF (survey, part, one)
            if (survey_ends_flow(one) && part->is_sound)
                mark_padding(survey, one->rva + one->size);
    return true;
}

void survey_free(code_survey *survey)
{
    FOR_EACH_PART (survey, part) {
        free(part->symbol);
        free(part->source_file);
    }
    ARRAY_FREE(&survey->parts);
    ARRAY_FREE(&survey->instructions);
    ARRAY_FREE(&survey->names);
    ARRAY_FREE(&survey->tables);
    ARRAY_FREE(&survey->proven);
    ARRAY_FREE(&survey->likely);
    free(survey->marks);
}
