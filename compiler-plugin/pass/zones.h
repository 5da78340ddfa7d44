/* Finds the zones of one function, from the markers that NXP_ZONE left in it (see nxprof.h).
 *
 * By now a zone may have been inlined or copied, so each marker that begins one is a zone of its
 * own. Scopes nest, so it is known at every instruction which zones are open. */
#ifndef PASS_ZONES_H
#define PASS_ZONES_H

#include "pass/procedure.h"

typedef struct {
    LLVMValueRef call;
    size_t scope;        /* as for procedure_scope */
    nxp_entry_type type; /* of the site that a marker stands for */
} zone_call;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(zone_call) markers;
    ARRAY_OF(zone_call) others; /* the calls that are made within a zone */
} zone_map;

/* Also fills owner->zones. */
void zones_find(zone_map *map, procedure *owner);
void zones_free(zone_map *map);

/* The innermost scope in which a call is made. */
size_t zones_scope_of(const zone_map *map, LLVMValueRef call);

bool zones_is_marker(LLVMValueRef instruction);
bool zones_has_markers(LLVMValueRef function);
/* Nothing defines the markers, so none may be left. */
void zones_erase_markers(LLVMValueRef function);

#endif
