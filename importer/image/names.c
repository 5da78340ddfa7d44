/* Gathers names from the site table and from the import, export and symbol tables. */
#include "image/names.h"

#include "image/code.h"
#include "support/memory.h"

#include <string.h>

enum { MAX_NAME = 4096, SYMBOL_SIZE = 18, SYMBOL_EXTERNAL = 2, SYMBOL_STATIC = 3 };
enum { SYMBOL_FUNCTION = 0x20 };

static void add_name(image_names *names, uint32_t rva, name_source source, byte_cursor text)
{
    size_t limit = cursor_left(&text) < MAX_NAME ? cursor_left(&text) : MAX_NAME;
    const char *start = (const char *)cursor_bytes(&text, limit);
    const char *end = start ? memchr(start, 0, limit) : NULL;

    if (limit && start && *start)
        *ARRAY_PUSH(names) =
            (image_name){rva, source, start, end ? (int)(end - start) : (int)limit, NULL, false};
}

static void add_imports(const pe_image *pe, image_names *names)
{
    byte_cursor libraries = pe_bytes_at(pe, pe->tables.directories[NXP_PE_IMPORTS].rva);
    /* Libraries that share one list must not multiply the work. */
    size_t budget = pe->file.size / 8;

    for (;;) {
        uint32_t lookup_rva = cursor_u32(&libraries);
        cursor_bytes(&libraries, 12);
        uint32_t slot_rva = cursor_u32(&libraries);
        byte_cursor lookups = pe_bytes_at(pe, lookup_rva ? lookup_rva : slot_rva);

        if (!slot_rva)
            return;
        for (uint64_t lookup; budget && (lookup = cursor_u64(&lookups)); slot_rva += 8, budget--)
            if (lookup < INT32_MAX) /* by name, which follows a two-byte hint */
                add_name(names, slot_rva, NAME_IMPORT, pe_bytes_at(pe, (uint32_t)lookup + 2));
    }
}

static void add_exports(const pe_image *pe, image_names *names)
{
    for (uint32_t i = 0, rva, name_rva; nxp_pe_export(&pe->tables, i, &rva, &name_rva); i++)
        add_name(names, rva, NAME_EXPORT, pe_bytes_at(pe, name_rva));
}

/* A symbol's name is its first eight bytes, or a zero and an offset into the strings. */
static byte_cursor symbol_text(byte_cursor field, byte_cursor strings)
{
    byte_cursor words = field;

    if (cursor_u32(&words))
        return field;
    cursor_seek(&strings, cursor_u32(&words));
    return strings;
}

static void add_symbols(const pe_image *pe, image_names *names)
{
    byte_cursor file = pe->file;

    cursor_seek(&file, pe->tables.header->symbols_offset);
    byte_cursor symbols =
        cursor_slice(&file, (uint64_t)pe->tables.header->symbol_count * SYMBOL_SIZE);
    byte_cursor strings = cursor_slice(&file, cursor_left(&file));

    while (cursor_left(&symbols)) {
        byte_cursor text = symbol_text(cursor_slice(&symbols, 8), strings), first = text;
        uint32_t value = cursor_u32(&symbols);
        size_t section = (size_t)cursor_u16(&symbols) - 1;
        bool is_function = cursor_u16(&symbols) == SYMBOL_FUNCTION;
        size_t known = names->count;
        uint8_t storage = cursor_u8(&symbols);
        cursor_bytes(&symbols, (uint64_t)cursor_u8(&symbols) * SYMBOL_SIZE);

        /* Names that start with a dot are sections and local labels. */
        if (section < pe->sections.count && cursor_u8(&first) != '.' &&
            (storage == SYMBOL_EXTERNAL || storage == SYMBOL_STATIC))
            add_name(names, pe->sections.items[section].rva + value, NAME_SYMBOL, text);
        if (names->count > known)
            names->items[known].is_function = is_function;
    }
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE(((const image_name *)a)->rva, ((const image_name *)b)->rva);
}

static int compare_names(const void *a, const void *b)
{
    const image_name *first = a, *second = b;

    if (first->rva != second->rva)
        return compare_addresses(a, b);
    if (first->source != second->source)
        return COMPARE(first->source, second->source);
    if (first->length != second->length)
        return COMPARE(first->length, second->length);
    return memcmp(first->text, second->text, (size_t)first->length);
}

void names_collect(const image_file *image, image_names *names)
{
    size_t kept = 0;

    for (size_t i = 0; i < image->procedures.count; i++) {
        const image_procedure *procedure = &image->procedures.items[i];

        *ARRAY_PUSH(names) =
            (image_name){procedure->code_rva,          NAME_PROCEDURE, procedure->name,
                         (int)strlen(procedure->name), procedure,      false};
    }
    add_imports(&image->pe, names);
    add_exports(&image->pe, names);
    add_symbols(&image->pe, names);
    ARRAY_SORT(names, compare_names);
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i].rva != (kept ? names->items[kept - 1].rva : 0))
            names->items[kept++] = names->items[i];
        else if (kept)
            names->items[kept - 1].is_function |= names->items[i].is_function;
    }
    names->count = kept;
}

const image_name *names_find(const image_file *image, const image_names *names, uint32_t rva)
{
    image_name key = {.rva = rva};
    const image_name *name = ARRAY_FIND(names, &key, compare_addresses);
    const pe_section *section = pe_section_at(&image->pe, rva);
    code_instruction thunk;

    if (name || !section || !section->executable || !code_decode_one(&image->pe, rva, &thunk) ||
        (thunk.flow != FLOW_SWITCH && thunk.flow != FLOW_TAIL_CALL))
        return name;
    key.rva = thunk.memory_rva;
    return ARRAY_FIND(names, &key, compare_addresses);
}

size_t names_after(const image_names *names, uint32_t rva)
{
    return nxp_pe_rank(names->items, names->count, sizeof *names->items, rva);
}

char *names_symbol(const image_name *name)
{
    return name->procedure ? text_copy(name->procedure->linkage_name)
                           : text_copy_n(name->text, (size_t)name->length);
}
