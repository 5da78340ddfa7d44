#include "modules/namesakes.h"

#include "base/memory.h"

typedef struct slot {
    uint32_t first; /* the index of the first procedure with some id, plus 1 */
    uint32_t later; /* how many others have it */
} slot;

static const char *source_file_of(const nxp_image_procedure *entry)
{
    const char *text = (const char *)(entry + 1);

    for (int i = 0; i < 3; i++)
        text += nxp_length(text) + 1;
    return text;
}

static bool can_have_namesakes(const nxp_procedure *procedure)
{
    return procedure->entry->flags & (NXP_PROCEDURE_LOCAL | NXP_PROCEDURE_ZONE);
}

bool nxp_namesakes_settle(nxp_procedure *procedures, size_t count)
{
    size_t capacity = 1;

    while (capacity < count + count / 2 + 1)
        capacity *= 2;
    slot *slots = nxp_piece_allocate(capacity * sizeof *slots);
    if (!slots)
        return false;
    for (nxp_procedure *procedure = procedures; procedure < procedures + count; procedure++) {
        uint64_t id = procedure->stable_id;
        size_t at = id & (capacity - 1);

        if (!can_have_namesakes(procedure))
            continue;
        while (slots[at].first && procedures[slots[at].first - 1].stable_id != id)
            at = (at + 1) & (capacity - 1);
        if (!slots[at].first)
            slots[at].first = (uint32_t)(procedure - procedures) + 1;
        else if (procedure->is_zone)
            procedure->first_copy = &procedures[slots[at].first - 1];
        else
            procedure->stable_id =
                nxp_namesake_id(id, ++slots[at].later, source_file_of(procedure->entry));
    }
    nxp_piece_free(slots, capacity * sizeof *slots);
    return true;
}
