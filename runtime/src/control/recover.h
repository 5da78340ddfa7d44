/* Takes over from a holder of the lock that was killed, once its journal is settled. */
#ifndef NXP_RECOVER_H
#define NXP_RECOVER_H

#include "base/base.h"

void nxp_recover(void);

#endif
