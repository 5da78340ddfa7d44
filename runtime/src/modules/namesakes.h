/* Settles what procedures with one stable id are to each other. For the holder of the lock. */
#ifndef NXP_NAMESAKES_H
#define NXP_NAMESAKES_H

#include "modules/module.h"

/* Tells static functions apart (see nxp_namesake_id), and unites the copies of each zone. Fails if
 * there is no memory. */
bool nxp_namesakes_settle(nxp_procedure *procedures, size_t count);

#endif
