/* Unites the copies of each zone, which have one stable id. For the holder of the lock. */
#ifndef NXP_ZONE_COPIES_H
#define NXP_ZONE_COPIES_H

#include "modules/module.h"

/* Sets each zone's first_copy. Fails if there is no memory. */
bool nxp_zone_copies_unite(nxp_procedure *procedures, size_t count);

#endif
