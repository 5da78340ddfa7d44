/* Finds the frame of code that has no unwind data, by reading on to where it returns.
 *
 * Such code is not always a leaf. LLD drops the .pdata of GCC's inline functions and templates from
 * a stripped archive, and hand-written assembly often has none. */
#ifndef SAMPLER_EPILOGUE_H
#define SAMPLER_EPILOGUE_H

#include "stacks/image.h"

enum { GENERAL_REGISTERS = 16, KEPT_BY_CALLEE = 0xF0E8 }; /* the second has a bit for each */

typedef struct frame_layout {
    uint32_t rva;
    bool is_return, is_known;
    uint8_t base;   /* the register from which the offsets count */
    uint16_t saved; /* a bit for each register that has a slot */
    int32_t return_slot, slots[GENERAL_REGISTERS];
} frame_layout;

/* NULL unless the code proves it. The image keeps the answer, which is good until the next call. */
const frame_layout *epilogue_find(remote_image *image, uint32_t rva, bool is_return);

#endif
