#include "modules/counter.h"

#include "modules/layout.h"

enum { JUMP_IF_ZERO = 0x74, JUMP = 0xEB };

/* The last byte of the room is a nop's ModRM. With the second value that nop takes in the site, so
 * a paused entry is two instructions and not three. */
enum { NOP_ENDS = 0xC0, NOP_TAKES_SITE = 0x84 };

typedef struct __attribute__((packed)) counter_code {
    uint8_t load[5];
    uint32_t teb_offset;
    uint8_t test[3];
    uint8_t jump;
    uint8_t jump_distance;
    uint8_t increment[3];
    uint32_t counter_offset;
    uint8_t nop[3];
} counter_code;

static const counter_code blank = {
    .load = {0x65, 0x4C, 0x8B, 0x14, 0x25},
    .test = {0x4D, 0x85, 0xD2},
    .jump = JUMP,
    .jump_distance = sizeof(counter_code) - offsetof(counter_code, increment),
    .increment = {0x49, 0xFF, 0x82},
    .nop = {0x0F, 0x1F, NOP_TAKES_SITE},
};

_Static_assert(sizeof(counter_code) == NXP_ROOM_SIZE, "it fills the room");
_Static_assert(NXP_ROOM_SIZE + NXP_SITE_SIZE - offsetof(counter_code, counter_offset) ==
                   NXP_COUNTER_OFFSET_DISTANCE,
               "see layout.h");

NXP_INLINE bool same(const uint8_t *a, const void *b, size_t size)
{
    uint8_t difference = 0;

    for (size_t i = 0; i < size; i++)
        difference |= a[i] ^ ((const uint8_t *)b)[i];
    return difference == 0;
}

/* A detour can have replaced the first nop, and leave the second at work. */
static bool ends_in_padding(const uint8_t *site)
{
    enum { SIZE = sizeof NXP_ROOM_TAIL - 1 };

    return same(site - SIZE, NXP_ROOM_TAIL, SIZE - 1) &&
           (site[-1] == NOP_ENDS || site[-1] == NOP_TAKES_SITE);
}

static bool has_jump(const counter_code *code)
{
    return same(code->test, blank.test, sizeof blank.test) &&
           (code->jump == JUMP || code->jump == JUMP_IF_ZERO) &&
           code->jump_distance == blank.jump_distance &&
           same(code->increment, blank.increment, sizeof blank.increment) &&
           same(code->nop, blank.nop, sizeof blank.nop);
}

void nxp_counters_install(nxp_module *module, uint32_t teb_offset)
{
    nxp_code_pages pages = {0};
    const nxp_image_site *site = NULL;
    nxp_procedure *owner = NULL;

    for (size_t offset = 0; (site = nxp_module_next_site(module, &offset));) {
        uint8_t *room = module->base + site->site_rva - NXP_ROOM_SIZE;
        counter_code code = blank;

        if (!nxp_site_is_entry(site) || !(owner = nxp_module_owner(module, site, owner)) ||
            !same(room, NXP_ROOM_HEAD, sizeof NXP_ROOM_HEAD - 1) ||
            !ends_in_padding(room + NXP_ROOM_SIZE) || !nxp_code_open(&pages, room, NXP_ROOM_SIZE))
            continue;
        code.teb_offset = teb_offset;
        code.counter_offset =
            (uint32_t)((module->first_counter + (size_t)(owner - module->procedures)) * 8);
        nxp_copy(room, &code, sizeof code);
        owner->has_counter = true;
    }
    nxp_code_close(&pages);
    module->counts_inline = teb_offset != 0;
}

bool nxp_site_has_counter(const uint8_t *site)
{
    return has_jump((const counter_code *)(site - NXP_ROOM_SIZE));
}

bool nxp_room_set(nxp_code_pages *pages, uint8_t *site, bool on, bool counts)
{
    counter_code *code = (counter_code *)(site - NXP_ROOM_SIZE);

    if (ends_in_padding(site))
        return nxp_code_set(pages, site - 1, on ? NOP_ENDS : NOP_TAKES_SITE);
    return !has_jump(code) || nxp_code_set(pages, &code->jump, counts ? JUMP_IF_ZERO : JUMP);
}
