/* Records events with a payload (see nxp_payload.h), on any thread of the program and in every
 * mode. They stand in order with the thread's calls. Nothing here takes a lock or changes the last
 * error.
 */
#ifndef NXP_EMIT_H
#define NXP_EMIT_H

#include "hook/definitions.h"
#include "nxp_payload.h"

/* Whether capture is on, and the program itself is running on this thread, not the runtime. */
bool nxp_emit_is_wanted(void);

/* `key` is 0 or from nxp_define. There are as many fields as the kind says. */
void nxp_emit(uint32_t kind, uint32_t key, const uint64_t *fields);

/* For a kind with NXP_PAYLOAD_TEXT. A text past NXP_TEXT_MAX_LENGTH is cut. */
void nxp_emit_text(uint32_t kind, const char *utf8_text);

/* Counts an event that could not be made for want of memory. */
void nxp_emit_lost(void);

#endif
