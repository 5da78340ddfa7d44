/* The seam: the only way in which a layer calls upward, into one that is built on it.
 *
 * Each module has its own, which host/ fills when the module joins. */
#ifndef NXP_SEAM_H
#define NXP_SEAM_H

#include "base/base.h"

struct nxp_seam {
    /* Mends what a holder of the lock left half done when it was killed. */
    void (*recover)(void);
    /* One round of the writer's work, for the holder of the lock. `borrowed` says that a thread of
     * the program does it, from inside a hook. */
    void (*pass)(bool borrowed);
};

extern struct nxp_seam nxp_seam;

#endif
