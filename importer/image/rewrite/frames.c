/* Flattens a chain of unwind data into one list of codes. The layout is that of Microsoft's page
 * "x64 exception handling". */
#include "image/rewrite/frames.h"

enum { PUSH = 0, ALLOCATE_LARGE = 1, ALLOCATE_SMALL = 2, SET_FRAME = 3, EPILOGUE = 6 };
enum { LONGEST_CHAIN = 32, LARGEST_SMALL = 128, SLOT = 8 };

static uint16_t code_of(unsigned operation, unsigned detail)
{
    return (uint16_t)(operation << 8 | detail << 12);
}

void frames_add_push(frame_state *state, unsigned general_register)
{
    if (state->code_count < FRAMES_MOST_CODES)
        state->codes[state->code_count++] = code_of(PUSH, general_register);
}

void frames_add_allocation(frame_state *state, uint16_t size)
{
    if (size <= LARGEST_SMALL) {
        state->codes[state->code_count++] = code_of(ALLOCATE_SMALL, size / SLOT - 1U);
        return;
    }
    state->codes[state->code_count++] = code_of(ALLOCATE_LARGE, 0);
    state->codes[state->code_count++] = size / SLOT;
}

static void take_code(frame_state *state, const nxp_pe_unwind *info, const uint16_t *code)
{
    unsigned operation = *code >> 8 & 15U, detail = *code >> 12;
    uint32_t size = 0;

    if (operation == PUSH)
        size = SLOT;
    else if (operation == ALLOCATE_SMALL)
        size = (detail + 1) * SLOT;
    else if (operation == ALLOCATE_LARGE)
        size = detail ? code[1] | (uint32_t)code[2] << 16 : code[1] * (uint32_t)SLOT;
    state->size += size;
    state->establisher_size += size;
    if (operation == SET_FRAME) {
        state->frame_register = info->frame_register;
        state->frame_offset = info->frame_offset;
        state->establisher_size = 0;
    }
}

/* Takes the steps that end at or before `offset` in the prologue. */
static bool take_codes(frame_state *state, const nxp_pe_unwind *info, byte_cursor *codes,
                       uint32_t offset)
{
    static const uint8_t slots[16] = {1, 2, 1, 1, 2, 3, 1, 0, 2, 3};

    while (cursor_left(codes)) {
        uint16_t first = cursor_u16(codes);
        unsigned operation = first >> 8 & 15U;
        unsigned count = slots[operation] + (unsigned)(operation == ALLOCATE_LARGE && first >> 12);
        uint16_t *code = &state->codes[state->code_count];

        if (!count || state->code_count + count > FRAMES_MOST_CODES ||
            (operation == EPILOGUE && info->version == 1))
            return false;
        code[0] = first & 0xFF00;
        for (unsigned i = 1; i < count; i++)
            code[i] = cursor_u16(codes);
        if (operation != EPILOGUE && (first & 0xFFU) <= offset) {
            take_code(state, info, code);
            state->code_count += (uint8_t)count;
        }
    }
    return !codes->failed;
}

bool frames_read(const pe_image *pe, const nxp_pe_function *entry, uint32_t rva, frame_state *state)
{
    const nxp_pe *tables = &pe->tables;

    *state = (frame_state){0};
    if (entry->unwind_rva % 2)
        entry = tables->at(tables, entry->unwind_rva - 1, sizeof *entry);
    for (int links = 0; links < LONGEST_CHAIN; links++) {
        const nxp_pe_unwind *info = nxp_pe_unwind_of(tables, entry);

        if (!info || (info->version != 1 && info->version != 2))
            return false;

        byte_cursor rest = pe_bytes_at(pe, entry->unwind_rva + (uint32_t)sizeof *info);
        byte_cursor codes = cursor_slice(&rest, info->code_count * sizeof(uint16_t));
        bool in_prologue = links == 0 && rva - entry->start_rva < info->prologue_size;

        state->in_prologue |= in_prologue && !(info->flags & NXP_PE_CHAINED);
        cursor_bytes(&rest, info->code_count % 2 * sizeof(uint16_t));
        if (!take_codes(state, info, &codes, in_prologue ? rva - entry->start_rva : UINT32_MAX))
            return false;
        if (!(info->flags & NXP_PE_CHAINED)) {
            state->primary = *entry;
            state->handler_flags = info->flags & UNWIND_HANDLERS;
            state->handler_rva = state->handler_flags ? cursor_u32(&rest) : 0;
            state->handler_data_rva = entry->unwind_rva + frames_size_of(info) + 4;
            return !rest.failed;
        }
        entry = (const nxp_pe_function *)cursor_bytes(&rest, sizeof *entry);
    }
    return false;
}
