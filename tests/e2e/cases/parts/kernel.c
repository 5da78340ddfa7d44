/* Compiled both alone and as a part of twice.c. */
#include "kernel.h"

#ifndef TWICE_ENTRY
#define TWICE_ENTRY narrow
#endif

LEAF(kernel)

void TWICE_ENTRY(int calls);

KEPT void TWICE_ENTRY(int calls)
{
    REPEAT (calls) {
        kernel();
        from_header();
    }
}
