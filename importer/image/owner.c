/* The function table gives the range of every function but leaves, which lie in its gaps. There the
 * code itself shows where each ends, since even a symbol table can lack the static ones. */
#include "image/owner.h"

#include "image/code.h"

#include <string.h>

enum {
    FUNCTION_ALIGNMENT = 16,
    MOST_SWEPT_BYTES = 1 << 16,
    MOST_FUNCLETS = 1 << 14, /* of one function */
};

static uint32_t skip_padding(const pe_image *pe, uint32_t rva, uint32_t limit)
{
    code_instruction next;

    while (rva < limit && code_decode_one(pe, rva, &next) &&
           (next.flow == FLOW_PADDING || next.flow == FLOW_TRAP))
        rva += next.size;
    return rva;
}

/* A leaf ends where its flow does, if no jump leads further. Returns 0 if it does not decode.
 *
 * A switch or a jump ahead leaves that in doubt. If the leaf is in a symbol table, it then goes on.
 * If not, it ends where what follows is aligned as a function, and so is the jump's target. */
static uint32_t leaf_end(const pe_image *pe, uint32_t rva, uint32_t limit, bool has_symbol)
{
    uint32_t reach = rva;
    bool switches = false;
    code_instruction one;

    while (rva < limit) {
        if (!code_decode_one(pe, rva, &one))
            return 0;
        rva += one.size;
        switches |= one.flow == FLOW_SWITCH && !one.memory_rva;

        bool stops = one.flow >= FLOW_JUMP && reach < rva;
        bool leads_on = one.target_rva >= rva && one.target_rva < limit && one.flow != FLOW_CALL;

        if (stops && (switches || leads_on))
            stops = !has_symbol && skip_padding(pe, rva, limit) % FUNCTION_ALIGNMENT == 0 &&
                    (!leads_on || one.target_rva % FUNCTION_ALIGNMENT == 0);
        if (stops)
            return rva;
        if (leads_on && one.target_rva > reach)
            reach = one.target_rva;
    }
    return limit;
}

/* `gap` is the space between two entries of the function table. */
static bool find_leaf(const pe_image *pe, const image_names *names, pe_function gap, uint32_t rva,
                      code_owner *owner)
{
    size_t after = names_after(names, rva);
    const image_name *before = after ? &names->items[after - 1] : NULL;
    uint32_t start = gap.start_rva, end = gap.end_rva;

    if (after < names->count && names->items[after].rva < end)
        end = names->items[after].rva;
    if (before && before->rva >= start)
        start = before->rva;
    if (rva - start > MOST_SWEPT_BYTES)
        return false;
    if (end - rva > MOST_SWEPT_BYTES)
        end = rva + MOST_SWEPT_BYTES;
    for (uint32_t next = start; next && next <= rva; next = owner->end_rva) {
        bool is_named = before && before->rva == next;

        start = is_named ? next : skip_padding(pe, next, end);
        if (start > rva)
            return false;
        *owner =
            (code_owner){start, leaf_end(pe, start, end, is_named && before->source == NAME_SYMBOL),
                         start, NULL};
    }
    return owner->end_rva != 0;
}

/* Clang's funclets store their parent's frame with `mov [rsp+16], rdx; push rbp`, and then take it
 * up with `lea rbp, [rdx+N]`. */
static bool is_funclet(const pe_image *pe, const pe_function *function)
{
    static const uint8_t opening[] = {0x48, 0x89, 0x54, 0x24, 0x10, 0x55};
    byte_cursor bytes = pe_bytes_at(pe, function->start_rva);
    code_instruction one;

    if (cursor_left(&bytes) < sizeof opening || memcmp(bytes.data, opening, sizeof opening) != 0)
        return false;
    for (uint32_t at = 0;
         at <= function->prologue_size && code_decode_one(pe, function->start_rva + at, &one);
         at += one.size) {
        const uint8_t *code = bytes.data + at;

        if (one.size > 3 && code[0] == 0x48 && code[1] == 0x8d &&
            (code[2] == 0x6a || code[2] == 0xaa))
            return true;
    }
    return false;
}

/* Funclets follow their function, with only padding between. */
static uint32_t before_funclets(const pe_image *pe, pe_function function)
{
    uint32_t own_rva = function.start_rva;

    for (int i = 0; i < MOST_FUNCLETS && is_funclet(pe, &function); i++) {
        pe_function gap;
        uint32_t start = function.start_rva, last = start - 1;

        if (!pe_function_around(pe, last, &gap)) {
            if (start - gap.start_rva >= FUNCTION_ALIGNMENT)
                return own_rva;
            last = gap.start_rva - 1;
        }
        if (!pe_function_around(pe, last, &function))
            return own_rva;
    }
    return function.entry_rva;
}

static bool is_called(const image_name *name, const char *symbol, size_t length)
{
    if (name->procedure)
        return strlen(name->procedure->linkage_name) == length &&
               memcmp(name->procedure->linkage_name, symbol, length) == 0;
    return (size_t)name->length == length && memcmp(name->text, symbol, length) == 0;
}

/* For `f.cold` or `f.cold.1`, the name of f, unless two functions have it. Otherwise `name`. */
static const image_name *before_cold(const image_names *names, const image_name *name)
{
    if (name->procedure && !name->procedure->skipped)
        return name; /* it has calls of its own */

    char *symbol = names_symbol(name);
    const char *suffix = strstr(symbol, ".cold");
    const image_name *found = NULL;
    size_t matches = 0;

    if (suffix && suffix[5 + strspn(suffix + 5, ".0123456789")] == '\0') {
        for (size_t i = 0; i < names->count; i++) {
            if (is_called(&names->items[i], symbol, (size_t)(suffix - symbol))) {
                found = &names->items[i];
                matches++;
            }
        }
    }
    free(symbol);
    return matches == 1 ? found : name;
}

bool owner_find(const image_file *image, const image_names *names, uint32_t rva, code_owner *owner)
{
    const pe_image *pe = &image->pe;
    const pe_section *section = pe_section_at(pe, rva);
    pe_function range;

    *owner = (code_owner){0};
    if (!section || !section->executable)
        return false;
    if (pe_function_around(pe, rva, &range)) {
        *owner = (code_owner){range.start_rva, range.end_rva, before_funclets(pe, range), NULL};
    } else {
        if (range.start_rva < section->rva)
            range.start_rva = section->rva;
        if (range.end_rva > section->rva + section->size)
            range.end_rva = section->rva + section->size;
        if (!find_leaf(pe, names, range, rva, owner))
            return false;
    }

    size_t after = names_after(names, owner->function_rva);

    if (after && names->items[after - 1].rva == owner->function_rva) {
        owner->name = before_cold(names, &names->items[after - 1]);
        owner->function_rva = owner->name->rva;
    }
    return true;
}
