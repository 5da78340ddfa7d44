/* Writes the copy's unwind data.
 *
 * A stub is cut into ranges in which the frame does not change. Each is chained to a description of
 * that frame under its function's address. So the system takes the jumps between a function and its
 * stub for no tail calls, and a sample in a stub is the function's. */
#include "image/rewrite/copy.h"

#include "support/memory.h"

#include <string.h>

enum { LONGEST_CHAIN = 32 };

static void append_word(byte_buffer *data, uint32_t word)
{
    buffer_append(data, &word, sizeof word);
}

/* Takes the bytes, and returns their offset. */
static uint32_t add_shared(hooked_copy *copy, byte_buffer *data)
{
    nxp_pe_range *place = copy->recent_unwind, *end = place + COUNT_OF(copy->recent_unwind);

    while (place < end && (place->size != data->size ||
                           memcmp(copy->tables.data + place->rva, data->data, data->size) != 0))
        place++;
    if (place == end) {
        place = &copy->recent_unwind[copy->unwind_count++ % COUNT_OF(copy->recent_unwind)];
        *place = (nxp_pe_range){copy_add_table(copy, data->data, data->size), (uint32_t)data->size};
    }
    buffer_free(data);
    return place->rva;
}

static uint32_t add_state(hooked_copy *copy, const frame_state *state, bool reports)
{
    nxp_pe_unwind info = {1,
                          reports ? UNWIND_TERMINATION_HANDLER : 0,
                          0,
                          state->code_count,
                          state->frame_register & 15U,
                          state->frame_offset & 15U};
    byte_buffer data = {0};

    buffer_append(&data, &info, sizeof info);
    buffer_append(&data, state->codes, state->code_count * sizeof *state->codes);
    buffer_append(&data, "\0", state->code_count % 2 * sizeof *state->codes);
    if (reports)
        append_word(&data, copy->personality_rva);
    return add_shared(copy, &data);
}

static uint32_t add_chain(hooked_copy *copy, const void *header, size_t size, nxp_pe_function to)
{
    uint32_t offset = copy_add_table(copy, header, size);

    buffer_append(&copy->tables, &to, sizeof to);
    *ARRAY_PUSH(&copy->table_links) = (uint32_t)(copy->tables.size - sizeof to.unwind_rva);
    return offset;
}

static nxp_graft_frame frame_of(const copy_procedure *procedure, const frame_state *state)
{
    return (nxp_graft_frame){procedure->head->start_rva,
                             (int32_t)(state->establisher_size - procedure->frame_size), 0, 0};
}

void unwind_end(hooked_copy *copy)
{
    copy_function *last = &copy->functions.items[copy->functions.count - 1];

    if (last->range.end_rva == 0)
        last->range.end_rva = copy->stubs_rva + (uint32_t)copy->stubs.size;
}

void unwind_describe(hooked_copy *copy, const copy_procedure *procedure, const frame_state *state,
                     bool reports)
{
    const copy_function *last = &copy->functions.items[copy->functions.count - 1];
    const nxp_pe_unwind link = {
        1, NXP_PE_CHAINED, 0, 0, state->frame_register & 15U, state->frame_offset & 15U};
    nxp_pe_function chain = state->primary;
    copy_function next = {.range.start_rva = copy->stubs_rva + (uint32_t)copy->stubs.size,
                          .has_new_unwind = true};

    next.range.unwind_rva = chain.unwind_rva = add_state(copy, state, reports);
    if (last->range.end_rva == 0 && memcmp(&copy->open_chain, &chain, sizeof chain) == 0)
        return;
    copy->open_chain = chain;
    if (chain.start_rva)
        next.range.unwind_rva = add_chain(copy, &link, sizeof link, chain);
    if (reports)
        next.frame = frame_of(procedure, state);
    unwind_end(copy);
    *ARRAY_PUSH(&copy->functions) = next;
}

/* Gives the entry's chain the personality. A handler is replaced where it stands, since its data
 * must follow it. Otherwise the chain is copied. Returns whether `unwind_rva` is now an offset. */
static bool add_personality(hooked_copy *copy, nxp_pe_function *entry, int links)
{
    const nxp_pe *tables = &copy->original->tables;
    const nxp_pe_unwind *info = nxp_pe_unwind_of(tables, entry);
    uint32_t size = info ? frames_size_of(info) : 0;
    byte_buffer data = {0};

    if (!info || links == LONGEST_CHAIN)
        return false;
    if (info->flags & NXP_PE_CHAINED) {
        nxp_pe_function parent;

        memcpy(&parent, (const char *)info + size, sizeof parent);
        if (!add_personality(copy, &parent, links + 1))
            return false;
        entry->unwind_rva = add_chain(copy, info, size, parent);
        return true;
    }
    if (info->flags & UNWIND_HANDLERS) {
        nxp_pe_unwind *changed = copy_at(copy, entry->unwind_rva, size + sizeof(uint32_t));

        changed->flags |= UNWIND_TERMINATION_HANDLER;
        memcpy((char *)changed + size, &copy->personality_rva, sizeof(uint32_t));
        return false;
    }
    buffer_append(&data, info, size);
    ((nxp_pe_unwind *)data.data)->flags = UNWIND_TERMINATION_HANDLER;
    append_word(&data, copy->personality_rva);
    entry->unwind_rva = add_shared(copy, &data);
    return true;
}

static int compare_head(const void *key, const void *item)
{
    return COMPARE((const code_part *)key, ((const copy_procedure *)item)->head);
}

void unwind_add_originals(hooked_copy *copy, const code_survey *survey)
{
    FOR_EACH_PART (survey, part) {
        const copy_procedure *procedure =
            part->head == NO_PART
                ? NULL
                : ARRAY_FIND(&copy->procedures, &survey->parts.items[part->head], compare_head);
        bool is_timed = procedure && copy_is_timed(procedure);
        copy_function function = {.range = {part->start_rva, part->end_rva, 0}};
        frame_state state = {0};

        if (part->entry) {
            function.range = *part->entry;
            frames_read(survey->pe, part->entry, FRAMES_BODY, &state);
            function.has_new_unwind = is_timed && add_personality(copy, &function.range, 0);
        } else if (procedure && procedure->is_hooked) {
            function.range.unwind_rva = add_state(copy, &state, is_timed);
            function.has_new_unwind = true;
        } else {
            continue;
        }
        if (is_timed)
            function.frame = frame_of(procedure, &state);
        /* Functions can share their unwind data, so any may have got the personality. */
        function.frame.own_handler_rva = state.handler_rva;
        function.frame.own_flags = state.handler_flags;
        *ARRAY_PUSH(&copy->functions) = function;
    }
}
