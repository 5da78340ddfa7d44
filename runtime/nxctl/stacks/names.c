/* Names a frame by its module's exports, where there is evidence that the name is right.
 *
 * The nearest export is often the wrong name, for most code has none. There are two kinds of
 * evidence: the extent of the export's function, and the instruction that called it.
 *
 * Only in the system's libraries does an export lend its name to unnamed code that it leads to.
 * Elsewhere that code is the user's, and is better shown by its own symbols or its RVA. */
#include "stacks/frames.h"

#include "nxp_thunks.h"

#include <string.h>

enum { MOST_THUNKS = 5, LONGEST_LEAF = 1 << 16, FUNCTION_ALIGNMENT = 16 };

static uint64_t displaced(const uint8_t *displacement, uint64_t address)
{
    int32_t distance;

    memcpy(&distance, displacement, sizeof distance);
    return address + (uint64_t)(int64_t)distance;
}

/* Import slots can be bound late, so they are never taken from the copy. */
static uint64_t read_slot(const remote_image *image, uint64_t address)
{
    uint64_t target = 0;

    return read_memory(image->process, address, &target, sizeof target) ? target : 0;
}

/* The target of the `call rel32` or `call [rip+disp32]` before a return address, or 0. */
static uint64_t call_target(const frame *caller)
{
    remote_image *image = &caller->module->image;
    const uint8_t *code = image_at(image, caller->rva - 6, 6);

    if (code && code[0] == 0xFF && code[1] == 0x15)
        return read_slot(image, displaced(code + 2, image->base + caller->rva));
    return code && code[1] == 0xE8 ? displaced(code + 2, image->base + caller->rva) : 0;
}

/* Where the code at `rva` goes if it is only a `jmp [rip+disp32]`, or 0. */
static uint64_t thunk_target(remote_image *image, uint32_t rva)
{
    static const uint8_t hot_patch_room[] = {0x48, 0x8D, 0xA4, 0x24, 0, 0, 0, 0};
    const uint8_t *code = image_at(image, rva, 16);

    if (!code)
        return 0;
    if (memcmp(code, hot_patch_room, sizeof hot_patch_room) == 0)
        code += sizeof hot_patch_room;
    code += code[0] == 0x48;
    if (code[0] != 0xFF || code[1] != 0x25)
        return 0;
    return read_slot(image, displaced(code + 2, image->base + (uint64_t)(code + 6 - image->copy)));
}

/* What one of the runtime's thunks stands for, or 0. */
static uint64_t linked_target(const module_list *modules, const remote_image *image, uint64_t thunk)
{
    uint64_t number = (thunk - modules->thunks - NXP_THUNKS_FIRST) / NXP_THUNK_SIZE;

    if (!modules_is_thunk(modules, thunk) || number >= NXP_THUNK_COUNT)
        return 0;
    return read_slot(image,
                     modules->thunks + NXP_THUNKS_LINKS + number * NXP_LINK_SIZE + NXP_LINK_TARGET);
}

/* The RVA in the frame's module that its caller called, or 0. */
static uint32_t called_rva(const frame *added, module_list *modules, uint64_t target, uint64_t now)
{
    const remote_image *image = &added->module->image;

    if (!added->caller || !added->caller->module || !(added->caller->flags & NXP_FRAME_RETURN))
        return 0;
    if (!target)
        target = call_target(added->caller);
    for (int i = 0; target && i < MOST_THUNKS; i++) {
        if (target - image->base < image->size)
            return (uint32_t)(target - image->base);

        module *between = modules_find(modules, target, now);
        target = between ? thunk_target(&between->image, (uint32_t)(target - between->image.base))
                         : linked_target(modules, image, target);
    }
    return 0;
}

static image_export *export_at(remote_image *image, uint32_t rva)
{
    image_export *found = rva ? image_export_before(image, rva) : NULL;

    return found && found->rva == rva ? found : NULL;
}

/* Whether the bytes are all of those that int3 and the long no-ops are made of. */
static bool is_padding(const uint8_t *code, size_t size)
{
    static const uint8_t first[] = {0xCC, 0x90, 0x66, 0x0F};
    static const uint8_t rest[] = {0xCC, 0x90, 0x66, 0x0F, 0x2E, 0x1F,
                                   0x00, 0x40, 0x44, 0x80, 0x84};

    for (size_t i = 0; i < size; i++)
        if (i ? !memchr(rest, code[i], sizeof rest) : !memchr(first, code[i], sizeof first))
            return false;
    return true;
}

/* Whether a leaf that begins at `start` reaches as far as `rva`. Without .pdata, its end shows only
 * as a return or a far jump, padded up to where another function could begin. A leaf that is known
 * to have been called cannot have left by a return. */
static bool leaf_reaches(remote_image *image, uint32_t start, uint32_t rva, bool was_called)
{
    const nxp_pe_function *entry = nxp_pe_function_before(&image->pe, rva);
    const uint8_t *code = NULL;

    if (start > rva || rva - start > LONGEST_LEAF || (entry && entry->end_rva > start) ||
        !(code = image_at(image, start, rva - start + 1)))
        return false;
    for (uint32_t i = 0; i < rva - start; i++) {
        bool leaves = code[i] == 0xE9 || (i == 0 && code[i] == 0xEB);
        uint32_t end = start + i + (code[i] == 0xE9 ? 5 : code[i] == 0xEB ? 2 : 1);
        uint32_t next = (end + FUNCTION_ALIGNMENT - 1) & ~(FUNCTION_ALIGNMENT - 1U);

        if ((leaves || (code[i] == 0xC3 && !was_called)) && next <= rva &&
            is_padding(code + (end - start), next - end))
            return false;
    }
    return true;
}

static uint32_t leaf_start(remote_image *image, uint32_t rva, uint32_t called)
{
    const image_export *nearest = image_export_before(image, rva);

    if (called && (!nearest || nearest->rva <= called) && leaf_reaches(image, called, rva, true))
        return called;
    return nearest && leaf_reaches(image, nearest->rva, rva, false) ? nearest->rva : 0;
}

void names_choose(frame *added, module_list *modules, uint64_t called, uint64_t now)
{
    remote_image *image = &added->module->image;
    bool is_first = !added->caller || added->caller->module != added->module;
    bool is_system = added->module->is_system;
    uint32_t target = 0;

    if (added->rva >= image->size) { /* the dispatch code that follows an image */
        added->function_rva = image->size;
        return;
    }
    if (!added->function_rva || (is_system && is_first))
        target = called_rva(added, modules, called, now);
    if (!added->function_rva)
        added->function_rva =
            leaf_start(image, added->rva - (added->flags & NXP_FRAME_RETURN ? 1 : 0), target);

    image_export *covering = export_at(image, added->function_rva);
    image_export *jumping = is_system && is_first ? export_at(image, target) : NULL;
    image_export *above = is_system && !is_first ? added->caller->entry : NULL;
    added->name = jumping ? jumping : covering ? covering : above;
    added->naming = !added->name              ? NXP_NAMING_NONE
                    : added->name == covering ? NXP_NAMING_COVERS
                    : jumping                 ? NXP_NAMING_JUMPED
                                              : NXP_NAMING_BENEATH;
    added->entry = above ? above : added->name;
}
