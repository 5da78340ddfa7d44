/* Switches sites while other threads run them. Every change is one byte, and the instruction is
 * valid before and after it, so a thread that sees it late does no harm. For the holder of the
 * lock. */
#ifndef NXP_PATCH_H
#define NXP_PATCH_H

#include "modules/module.h"

/* Sets every site of the module: off, or as its procedure's timing asks. Fails if one had to come
 * on and its code could not be made writable. Sites that stay on are paused by the gate alone. */
bool nxp_patch_module(nxp_module *module, bool on);

/* During a capture. In count mode, tail calls keep their callers only while a sampler looks. Once
 * auto mode `has_counted` a procedure, those near the stack's base skip the tail hook. */
void nxp_patch_tail_calls(bool has_counted);

/* Whether the site is on or off, and neither folded (see fold.h) nor changed by others. */
bool nxp_site_is_intact(const nxp_module *module, const nxp_image_site *site);

#endif
