/* What the files of resident code share.
 *
 * That code is copied, so it may refer to nothing outside its section: no import, constant or
 * global, and no function that is not resident or inlined. A test checks the object files for that.
 */
#ifndef NXP_RESIDENT_CODE_H
#define NXP_RESIDENT_CODE_H

#include "host/resident.h"

#define RESIDENT __attribute__((section(".nxcode$b"), noinline))

/* In resident_scheduling.c, for the window's thread. */
void nxp_resident_exempt(nxp_resident *r);
void nxp_resident_end_exemption(nxp_resident *r);

NXP_INLINE nxp_resident *find_resident(void)
{
    nxp_resident **pointer = NULL;

    __asm__("movq nxp_resident_begin(%%rip), %0" : "=r"(pointer));
    return *pointer;
}

NXP_INLINE bool may_end(nxp_own_thread *thread)
{
    nxp_life leaving = NXP_LIFE_LEAVING;

    return atomic_compare_exchange_strong(&thread->life, &leaving, NXP_LIFE_NONE);
}

#endif
