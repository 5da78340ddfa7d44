/* An exit site that is off still costs an instruction. While nothing is captured it can cost none:
 * its five bytes become CS prefixes of the instruction after it, which 64-bit code ignores.
 *
 *     A9 <displacement>    off
 *     A9 2E 2E 2E 2E       halfway: the same instruction, with another constant
 *     2E 2E 2E 2E 2E       folded
 *
 * Other threads may be running the site. Any mixture of two neighbouring forms is valid, and every
 * processor has seen one step before the next begins. A thread can only be at the site or just
 * after it, and both remain the start of an instruction. For the holder of the lock. */
#ifndef NXP_FOLD_H
#define NXP_FOLD_H

#include "modules/module.h"

/* Folds the module's exit sites that are off and stand before a suitable instruction. */
void nxp_exits_fold(nxp_module *module);

/* Returns them to off, from any step. Fails if the code could not be made writable. */
bool nxp_exits_unfold(nxp_module *module);

/* Also true of a site that is halfway. */
bool nxp_site_is_folded(const nxp_module *module, const nxp_image_site *site);

#endif
