/* How zones stand among the frames of a stack. A zone has no frame of its own, so rsp cannot say
 * that it has ended. But each site knows which zones are open around it. */
#ifndef NXP_ZONES_H
#define NXP_ZONES_H

#include "drain/stacks.h"
#include "modules/module.h"

/* A zone's call is marked by a place one byte below its function's frame. */
NXP_INLINE nxp_call nxp_zone_call(const nxp_procedure *zone, const nxp_raw *raw)
{
    return (nxp_call){raw->frame - 1, zone->first_copy->id, raw->time};
}

NXP_INLINE bool nxp_call_is_zone(const nxp_call *call)
{
    return call->frame & 1;
}

/* The frame of a call, or of a zone's function. */
NXP_INLINE uint32_t nxp_call_frame(const nxp_call *call)
{
    return call->frame + (call->frame & 1);
}

/* Whether a call must have ended, now that code of `scope` runs in `frame`. The scope is a zone, a
 * function, or NULL for a function without hooks. */
NXP_INLINE bool nxp_call_is_over(const nxp_call *call, uint32_t frame, const nxp_procedure *scope)
{
    if (nxp_call_frame(call) != frame || !nxp_call_is_zone(call))
        return (int32_t)(nxp_call_frame(call) - frame) < 0;
    for (; scope && scope->is_zone; scope = scope->parent) {
        if (scope->first_copy->id == call->procedure)
            return false;
    }
    return true;
}

#endif
