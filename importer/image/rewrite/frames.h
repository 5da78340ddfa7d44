/* Reads unwind data: what a function's frame looks like at one of its instructions. */
#ifndef IMAGE_REWRITE_FRAMES_H
#define IMAGE_REWRITE_FRAMES_H

#include "image/pe.h"

enum { UNWIND_EXCEPTION_HANDLER = 1, UNWIND_TERMINATION_HANDLER = 2, UNWIND_HANDLERS = 3 };
enum { FRAMES_MOST_CODES = 254 };
#define FRAMES_BODY UINT32_MAX

/* Starts as {0}, which is the state at a function's first byte. */
typedef struct {
    uint16_t codes[FRAMES_MOST_CODES]; /* the last step first, each with a prologue offset of 0 */
    uint8_t code_count;
    uint8_t frame_register, frame_offset;
    uint32_t size;             /* from rsp up to the return address, without dynamic allocation */
    uint32_t establisher_size; /* the same, from the frame that a handler is given */
    bool in_prologue;
    nxp_pe_function primary; /* the end of the chain */
    uint32_t handler_flags, handler_rva, handler_data_rva;
} frame_state;

/* The state before the instruction at `rva`, or in the body for FRAMES_BODY. It does not look for
 * epilogues. Fails for data that is damaged, of an unknown version, or describes an interrupt. */
bool frames_read(const pe_image *pe, const nxp_pe_function *entry, uint32_t rva,
                 frame_state *state);

/* Each adds a step that came before those which the state has. */
void frames_add_push(frame_state *state, unsigned general_register);
void frames_add_allocation(frame_state *state, uint16_t size);

/* The bytes of the header and the codes, which a handler or a chain follows. */
static inline uint32_t frames_size_of(const nxp_pe_unwind *info)
{
    return (uint32_t)(sizeof *info + (info->code_count + 1U) / 2 * sizeof(uint32_t));
}

#endif
