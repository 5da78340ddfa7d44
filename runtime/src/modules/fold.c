#include "modules/fold.h"

#include "modules/pages.h"
#include "modules/patch.h"

enum { PREFIX = 0x2E, FOUR_PREFIXES = 0x2E2E2E2E, PAGE_BYTES = 4096 };

typedef uint32_t __attribute__((aligned(1), may_alias)) site_operand;

typedef enum step { TO_HALFWAY, TO_FOLDED, BACK_TO_HALFWAY, BACK_TO_OFF } step;

/* Only what usually follows an exit. None has a prefix but REX, or more than ten bytes, so with
 * five more it is within the limit of 15. */
static bool takes_prefixes(const uint8_t *code)
{
    if (code[0] == 0x90 || code[0] == 0xC3) /* nop, ret */
        return true;
    code += (code[0] & 0xF0) == 0x40;                         /* REX */
    if ((code[0] & 0xF8) == 0x58 || (code[0] & 0xF8) == 0xB8) /* pop, mov of a constant */
        return true;
    if (code[0] == 0x81 || code[0] == 0x83) /* add to rsp */
        return code[1] == 0xC4;
    if (code[0] == 0x0F) /* movaps */
        return code[1] == 0x28;
    return (code[0] == 0x89 || code[0] == 0x31) && code[1] >= 0xC0; /* mov, xor of registers */
}

bool nxp_site_is_folded(const nxp_module *module, const nxp_image_site *site)
{
    const uint8_t *code = module->base + site->site_rva;

    return site->entry.type == NXP_ENTRY_EXIT && (*code == PREFIX || *code == NXP_SITE_OFF) &&
           *(const site_operand *)(code + 1) == FOUR_PREFIXES;
}

static bool awaits(const nxp_module *module, const nxp_image_site *site, step next)
{
    const uint8_t *code = module->base + site->site_rva;

    if (site->entry.type != NXP_ENTRY_EXIT ||
        *code != (next == BACK_TO_HALFWAY ? PREFIX : NXP_SITE_OFF))
        return false;
    /* Two pages can come to differ in protection, and then cannot be opened together. */
    if (next == TO_HALFWAY)
        return site->site_rva % PAGE_BYTES <= PAGE_BYTES - NXP_SITE_SIZE &&
               nxp_site_is_intact(module, site) && takes_prefixes(code + NXP_SITE_SIZE);
    return nxp_site_is_folded(module, site);
}

static bool take_step(nxp_module *module, step next)
{
    nxp_code_pages pages = {0};
    const nxp_image_site *site = NULL;
    bool has_begun = false, ok = true;

    for (size_t offset = 0; (site = nxp_module_next_site(module, &offset));) {
        uint8_t *code = module->base + site->site_rva;
        volatile site_operand *operand = (volatile site_operand *)(code + 1);

        if (!awaits(module, site, next))
            continue;
        if (!has_begun)
            nxp_code_settle();
        has_begun = true;
        if (!nxp_code_open(&pages, code, NXP_SITE_SIZE))
            ok = false;
        else if (next == TO_HALFWAY)
            *operand = FOUR_PREFIXES;
        else if (next == BACK_TO_OFF)
            *operand = (uint32_t)(module->hooks.timing - (code + NXP_SITE_SIZE));
        else if (next == TO_FOLDED)
            nxp_code_swap(code, NXP_SITE_OFF, PREFIX);
        else
            nxp_code_swap(code, PREFIX, NXP_SITE_OFF);
    }
    nxp_code_close(&pages);
    module->cannot_patch |= pages.refused;
    return ok;
}

void nxp_exits_fold(nxp_module *module)
{
    /* A debugger keeps copies of the bytes under its breakpoints, and should show plain code. */
    if (module->cannot_patch || IsDebuggerPresent())
        return;
    module->may_be_folded = true;
    nxp_order_stores();
    if (take_step(module, TO_HALFWAY))
        take_step(module, TO_FOLDED);
}

bool nxp_exits_unfold(nxp_module *module)
{
    if (!module->may_be_folded)
        return true;
    if (!take_step(module, BACK_TO_HALFWAY) || !take_step(module, BACK_TO_OFF))
        return false;
    nxp_code_settle();
    return true;
}
