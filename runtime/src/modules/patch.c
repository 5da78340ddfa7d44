#include "modules/patch.h"

#include "base/state.h"
#include "modules/counter.h"
#include "modules/layout.h"
#include "modules/pages.h"
#include "modules/state.h"

static const uint8_t *hook_as_compiled(const nxp_module *module, const nxp_image_site *site)
{
    return site->entry.type == NXP_ENTRY_FLUSH ? module->hooks.flush : module->hooks.timing;
}

bool nxp_site_is_intact(const nxp_module *module, const nxp_image_site *site)
{
    const uint8_t *code = module->base + site->site_rva;
    uint32_t to_hook = (uint32_t)(hook_as_compiled(module, site) - (code + NXP_SITE_SIZE));
    uint32_t found = 0;

    __builtin_memcpy(&found, code + 1, sizeof found);
    return (*code == NXP_SITE_ON || *code == NXP_SITE_OFF) && (found ^ to_hook) >> 8 == 0;
}

static bool is_needed(const nxp_image_site *site, nxp_timing timing)
{
    if (nxp_site_is_entry(site) || site->entry.type == NXP_ENTRY_FLUSH)
        return true;
    return !nxp_only_counts() && !(site->entry.type == NXP_ENTRY_EXIT && timing == NXP_COUNTED);
}

static bool patch_site(const nxp_module *module, const nxp_image_site *site, nxp_timing timing,
                       bool on, nxp_code_pages *pages)
{
    uint8_t *code = module->base + site->site_rva;
    const uint8_t *hook = hook_as_compiled(module, site);
    bool counts = nxp_site_is_entry(site) && timing != NXP_TIMED;

    if (counts && !module->counts_inline && nxp_site_has_counter(code))
        hook = module->hooks.counting;
    if (site->entry.type == NXP_ENTRY_EXIT && timing == NXP_COUNTED_CHEAP_EXITS)
        hook = module->hooks.cheap_exit;
    on &= is_needed(site, timing);
    /* The low byte stays while the site is off: a late thread may still see it as on. */
    bool done = (!on || nxp_code_set(pages, code + 1, (uint8_t)(hook - (code + NXP_SITE_SIZE)))) &&
                nxp_code_set(pages, code, on ? NXP_SITE_ON : NXP_SITE_OFF) &&
                (!nxp_site_is_entry(site) ||
                 nxp_room_set(pages, code, on, counts && module->counts_inline));
    return done || !on; /* a site that stays on only costs time */
}

/* Counts alone have no callers. */
static bool needs_tail_callers(void)
{
    return !nxp_only_counts() || nxp_base_state->beacon->sampler_process_id != 0;
}

/* The hook can store NXP_TAILS_CHAINED at any time. If that undoes a pause, the gate still makes
 * the hook refuse. */
static void set_tail_calls(nxp_module *module, bool on)
{
    bool keeps = on && needs_tail_callers();

    if (keeps != (*module->tail_depth != NXP_TAILS_JUMP))
        *module->tail_depth = keeps ? NXP_TAILS_ASK : NXP_TAILS_JUMP;
}

void nxp_patch_tail_calls(bool has_counted)
{
    NXP_FOR_EACH_MODULE(module)
    {
        uint64_t asking = NXP_TAILS_ASK;

        set_tail_calls(module, true);
        if (has_counted && *module->tail_depth == asking)
            atomic_compare_exchange_strong(module->tail_depth, &asking, NXP_TAILS_SHALLOW);
    }
}

bool nxp_patch_module(nxp_module *module, bool on)
{
    nxp_code_pages pages = {0};
    const nxp_image_site *site = NULL;
    nxp_procedure *owner = NULL;
    bool ok = true;

    set_tail_calls(module, on);
    for (size_t offset = 0; ok && (site = nxp_module_next_site(module, &offset));) {
        if (module->has_counters)
            owner = nxp_module_owner(module, site, owner);
        /* A debugger's breakpoint or another tool's detour is left alone. */
        if (nxp_site_is_intact(module, site))
            ok = patch_site(module, site, owner ? owner->timing : NXP_TIMED, on, &pages);
        else
            module->overwritten = true;
    }
    nxp_code_close(&pages);
    module->counting_changed = false;
    module->cannot_patch |= pages.refused;
    return ok;
}
