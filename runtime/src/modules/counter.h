/* The room before an entry site's call (see nxp_image.h), and the counter that can stand in it:
 *
 *         mov  r10, gs:[slot]       ; the thread's tally, or NULL
 *         test r10, r10
 *         jz   call                 ; `jmp` while the procedure is timed
 *         inc  qword ptr [r10 + counter]
 *         nop  dword ptr [...]      ; its last five bytes are...
 *   call: call hook                 ; ...the site itself
 *
 * No call is as cheap as this, but it cannot replace the padding while threads run there. So the
 * modes that count write it as the module loads, and from then on change only single bytes. rsp
 * stays as it is, so the function's own unwind data holds throughout. For the holder of the lock.
 */
#ifndef NXP_COUNTER_H
#define NXP_COUNTER_H

#include "modules/module.h"
#include "modules/pages.h"

/* Writes the counters of a prepared module, none of whose code is running. With a `teb_offset` of 0
 * they are never run, and only tell the counting hook which one is meant. */
void nxp_counters_install(nxp_module *module, uint32_t teb_offset);

bool nxp_site_has_counter(const uint8_t *site);

/* Sets the room before the entry site at `site`, unless others have changed it.
 * Padding is set for a site that is `on` or off, and a counter is run if it `counts`. */
bool nxp_room_set(nxp_code_pages *pages, uint8_t *site, bool on, bool counts);

#endif
