#include "modules/zone_copies.h"

#include "base/memory.h"

bool nxp_zone_copies_unite(nxp_procedure *procedures, size_t count)
{
    size_t capacity = 1;

    while (capacity < count + count / 2 + 1)
        capacity *= 2;
    nxp_procedure **slots = nxp_piece_allocate(capacity * sizeof(void *));
    if (!slots)
        return false;
    for (nxp_procedure *procedure = procedures; procedure < procedures + count; procedure++) {
        uint64_t id = procedure->stable_id;
        size_t at = id & (capacity - 1);

        if (!procedure->is_zone)
            continue;
        while (slots[at] && slots[at]->stable_id != id)
            at = (at + 1) & (capacity - 1);
        if (!slots[at])
            slots[at] = procedure;
        procedure->first_copy = slots[at];
    }
    nxp_piece_free(slots, capacity * sizeof(void *));
    return true;
}
