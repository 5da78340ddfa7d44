/* Copies the resident code out of this module. */
#ifndef NXP_COPY_H
#define NXP_COPY_H

#include "base/base.h"

/* Returns NULL if the system refuses. The copy has unwind data too, so that stack walks and
 * exceptions pass through it. */
uint8_t *nxp_copy_make(void);

/* Where a resident function stands in the code that is in use. */
void *nxp_copy_place(const void *function);

#endif
