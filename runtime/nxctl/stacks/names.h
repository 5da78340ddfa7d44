/* Names a frame by its module's exports, where there is evidence that the name is right. */
#ifndef SAMPLER_NAMES_H
#define SAMPLER_NAMES_H

#include "stacks/frames.h"

/* Sets the name, naming and entry of a new frame in a module, and a leaf's function_rva. `called`
 * is that of the caller's unwound_frame. */
void names_choose(frame *added, module_list *modules, uint64_t called, uint64_t now);

#endif
