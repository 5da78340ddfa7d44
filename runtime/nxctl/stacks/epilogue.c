/* Every branch is followed, with the stack pointer's distance from where it began, and the first
 * way to a return or a tail call gives the answer.
 *
 * A call may never return, and then what follows it is another function. So the ways with the
 * fewest calls come first, and a way that has made one must look like the rest of a function that
 * calls: it has no prologue, and takes down a frame of a legal size. */
#include "stacks/epilogue.h"

#include "stacks/instruction.h"

enum { KEPT_LAYOUTS = 1024, MOST_WAYS = 256, MOST_STEPS = 4096, SEEN_SLOTS = 2 * MOST_STEPS };
enum { SLOT = 8, HOME_SPACE = 32, LARGEST_FRAME = 1 << 24, RBP = 5 };

typedef struct {
    frame_layout layout; /* return_slot is where the stack pointer stands */
    uint32_t at;
    uint16_t copied; /* a bit for each register that was set from the stack pointer on the way */
    int32_t copies[GENERAL_REGISTERS];
    uint32_t calls;
    int32_t first_call; /* where the stack pointer stood at that */
    bool has_released;  /* the last instruction raised the stack pointer */
    bool is_lost;       /* the stack pointer has moved by an unknown amount */
} way;

typedef struct {
    remote_image *image;
    way ways[MOST_WAYS];
    size_t way_count, steps;
    uint32_t seen[SEEN_SLOTS];
    bool has_frame; /* some instruction called, or moved the stack pointer */
} search;

typedef enum { GOES_ON, DEAD_END, RETURNS } outcome;

static bool is_new(search *self, uint32_t rva)
{
    size_t slot = rva % SEEN_SLOTS;

    while (self->seen[slot] && self->seen[slot] != rva)
        slot = (slot + 1) % SEEN_SLOTS;
    if (self->seen[slot] || ++self->steps > MOST_STEPS)
        return false;
    self->seen[slot] = rva;
    return true;
}

static void postpone(search *self, const way *from, uint32_t target)
{
    if (self->way_count < MOST_WAYS) {
        self->ways[self->way_count] = *from;
        self->ways[self->way_count++].at = target;
    }
}

static outcome move_stack(search *self, way *path, int64_t distance)
{
    int64_t position = path->layout.return_slot + distance;

    self->has_frame = true;
    path->has_released = distance > 0;
    path->layout.return_slot = (int32_t)position;
    return (distance < 0 && path->calls) || llabs(position) > LARGEST_FRAME ? DEAD_END : GOES_ON;
}

/* What lies below the stack pointer of the beginning was pushed since, from the same register. */
static outcome pop(search *self, way *path, unsigned number)
{
    frame_layout *layout = &path->layout;

    if (layout->base != REGISTER_RSP || layout->return_slot >= 0) {
        layout->saved |= (uint16_t)(1U << number);
        layout->slots[number] = layout->return_slot;
    }
    return number == REGISTER_RSP ? DEAD_END : move_stack(self, path, SLOT);
}

/* A frame register is constant between the prologue and the epilogue. */
static outcome restore_stack(search *self, way *path, unsigned base, int32_t offset)
{
    if (base == REGISTER_RSP)
        return move_stack(self, path, offset);
    self->has_frame = true;
    if (path->copied >> base & 1) {
        path->is_lost = false;
        return move_stack(self, path,
                          (int64_t)path->copies[base] + offset - path->layout.return_slot);
    }
    if (!(KEPT_BY_CALLEE >> base & 1) || path->layout.saved || path->layout.return_slot < 0 ||
        llabs(offset) > LARGEST_FRAME)
        return DEAD_END;
    path->layout.base = (uint8_t)base;
    path->layout.return_slot = offset;
    path->is_lost = false;
    return GOES_ON;
}

static outcome follow_stack(search *self, way *path, const instruction *code)
{
    unsigned opcode = code->opcode, operation = code->reg & 7U;
    bool is_arithmetic = opcode < 0x38 && (opcode & 5) == 1;
    bool sets_rm = code->rex & REX_W && code->rm == REGISTER_RSP;
    bool sets_reg = code->rex & REX_W && code->reg == REGISTER_RSP;

    if ((opcode & ~7U) == 0x58)
        return pop(self, path, (opcode & 7) | (code->rex & REX_B ? 8 : 0));
    if ((opcode & ~7U) == 0x50 || opcode == 0x68 || opcode == 0x6A || opcode == 0x9C ||
        (opcode == 0xFF && operation == 6))
        return move_stack(self, path, -SLOT);
    if (opcode == 0x9D || opcode == 0x8F)
        return move_stack(self, path, SLOT);
    if (opcode == 0xC9) /* leave */
        return restore_stack(self, path, RBP, 0) == GOES_ON ? pop(self, path, RBP) : DEAD_END;
    if (sets_reg && opcode == 0x8D)
        return restore_stack(self, path, code->base, code->displacement);
    if ((sets_reg && opcode == 0x8B) || (sets_rm && opcode == 0x89))
        return restore_stack(self, path, opcode == 0x8B ? code->rm : code->reg, 0);
    if (code->rex & REX_W && !path->is_lost &&
        ((opcode == 0x8D && code->base == REGISTER_RSP) || (sets_rm && opcode == 0x8B) ||
         (sets_reg && opcode == 0x89 && code->rm != REGISTER_NONE))) {
        unsigned number = opcode == 0x89 ? code->rm : code->reg;

        path->copied |= (uint16_t)(1U << number);
        path->copies[number] = (int32_t)((int64_t)path->layout.return_slot + code->displacement);
    }

    bool has_immediate = sets_rm && (opcode == 0x81 || opcode == 0x83) && operation != 7;
    if (has_immediate && (operation == 0 || operation == 5))
        return move_stack(self, path, operation ? -(int64_t)code->immediate : code->immediate);
    if (has_immediate || (is_arithmetic && (opcode & 2 ? sets_reg : sets_rm)) ||
        (opcode == 0x87 && (sets_reg || sets_rm)) || opcode == 0xC8)
        path->is_lost = self->has_frame = true;
    return GOES_ON;
}

/* Code that has unwind data is another function, unless its frame stands from its first byte, as in
 * a part that the compiler split off. */
static outcome enter_described(remote_image *image, const nxp_pe_function *entry, uint32_t rva)
{
    const nxp_pe_unwind *info = nxp_pe_unwind_of(&image->pe, entry);

    return info && entry->start_rva == rva && (info->prologue_size || !unwind_has_frame(info))
               ? RETURNS
               : DEAD_END;
}

static outcome follow_instruction(search *self, way *path)
{
    const nxp_pe_function *entry = nxp_pe_function_at(&self->image->pe, path->at);
    const uint8_t *bytes = image_at(self->image, path->at, INSTRUCTION_ROOM);
    instruction code;

    if (entry)
        return enter_described(self->image, entry, path->at);
    if (!bytes || !is_new(self, path->at) || !instruction_decode(bytes, &code))
        return DEAD_END;

    unsigned opcode = code.opcode, operation = code.reg & 7U;
    bool is_tail_call = (opcode == 0xE9 || opcode == 0xEB) && path->has_released && path->calls;
    path->at += code.length;
    path->has_released = false;
    if (opcode == 0xC3 || opcode == 0xC2 || is_tail_call)
        return RETURNS;
    if (opcode == 0xCC || opcode == 0xF4 || opcode == 0x10B || opcode == 0xCF ||
        (opcode == 0xCD && code.immediate == 0x29))
        return DEAD_END;
    /* By Microsoft's rule, only an indirect jump that leaves its function has REX.W. */
    if (opcode == 0xFF && operation == 4)
        return code.rex & REX_W || bytes[1] == 0x25 ? RETURNS : DEAD_END;
    if (opcode == 0xE8 || (opcode == 0xFF && operation == 2)) {
        self->has_frame = true;
        if (path->calls++ == 0)
            path->first_call = path->layout.return_slot;
        postpone(self, path, path->at);
        return DEAD_END;
    }
    if (opcode == 0xE9 || opcode == 0xEB)
        path->at += (uint32_t)code.immediate;
    else if ((opcode & ~15U) == 0x70 || (opcode & ~15U) == 0x180 || (opcode & ~3U) == 0xE0)
        postpone(self, path, path->at + (uint32_t)code.immediate);
    else
        return follow_stack(self, path, &code);
    return GOES_ON;
}

static bool is_legal(const way *path)
{
    int32_t size = path->layout.return_slot, at_call = size - path->first_call;

    if (path->is_lost || path->layout.base != REGISTER_RSP)
        return !path->is_lost;
    return size >= 0 && size % SLOT == 0 &&
           (!path->calls || (at_call > HOME_SPACE && at_call % (2 * SLOT) == SLOT));
}

static way take_way(search *self)
{
    size_t best = self->way_count - 1;

    for (size_t i = best; i-- > 0;)
        if (self->ways[i].calls < self->ways[best].calls)
            best = i;

    way taken = self->ways[best];
    self->ways[best] = self->ways[--self->way_count];
    return taken;
}

static void find_layout(remote_image *image, frame_layout *layout)
{
    search *self = allocate(1, sizeof *self);

    self->image = image;
    postpone(self, &(way){*layout, .calls = layout->is_return}, layout->rva);
    while (self->way_count && !layout->is_known) {
        way path = take_way(self);
        outcome result;

        while ((result = follow_instruction(self, &path)) == GOES_ON)
            continue;
        if (result == RETURNS && is_legal(&path)) {
            *layout = path.layout;
            layout->is_known = true;
        }
    }
    /* An endless loop or a table of jumps, with no sign of a frame, is a leaf, as the ABI says. */
    layout->is_known |= !layout->is_return && !self->has_frame;
    free(self);
}

const frame_layout *epilogue_find(remote_image *image, uint32_t rva, bool is_return)
{
    if (!image->layouts)
        image->layouts = allocate(KEPT_LAYOUTS, sizeof *image->layouts);

    frame_layout *layout = &image->layouts[nxp_hash_word(is_return, rva) % KEPT_LAYOUTS];
    if (layout->rva != rva || layout->is_return != is_return || layout->base == 0) {
        *layout = (frame_layout){rva, is_return, .base = REGISTER_RSP};
        find_layout(image, layout);
    }
    return layout->is_known ? layout : NULL;
}
