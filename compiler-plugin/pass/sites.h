/* Puts the sites of nxp_image.h into one function. */
#ifndef PASS_SITES_H
#define PASS_SITES_H

#include "pass/procedure.h"

/* A skipped function gets those of its zones alone. */
void sites_add(const ir_editor *editor, procedure *owner);

#endif
