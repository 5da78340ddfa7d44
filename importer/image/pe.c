/* PE32+ headers, sections, the function table and the debug directory.
 *
 * Field offsets are those of Microsoft's "PE Format" and "x64 exception handling" pages. */
#include "image/pe.h"

#include <string.h>

enum {
    MACHINE_X86 = 0x14c,
    MACHINE_AMD64 = 0x8664,
    MACHINE_ARM64 = 0xaa64,
    MAGIC_PE32_PLUS = 0x20b,
    FILE_IS_DLL = 0x2000,
    SECTION_EXECUTABLE = 0x20000000,
    FUNCTION_ENTRY_SIZE = 12,
    UNWIND_CHAINED = 4 << 3,
    LONGEST_CHAIN = 32,
    SYMBOL_SIZE = 18,
    DEBUG_ENTRY_SIZE = 28,
    DEBUG_CODEVIEW = 2,
};

static bool has_magic(byte_cursor *cursor, const char *magic, size_t size)
{
    const uint8_t *bytes = cursor_bytes(cursor, size);

    return bytes && memcmp(bytes, magic, size) == 0;
}

static bool refuse_foreign(byte_cursor file, error_info *error)
{
    byte_cursor again = file;

    if (file.size == 0)
        return error_set(error, "is empty");
    if (cursor_u16(&file) == MACHINE_AMD64)
        error_set(error, "is an object file, not a linked image");
    else if (has_magic(&again, "\177ELF", 4))
        error_set(error, "is a Linux (ELF) file, not a Windows image");
    else
        error_set(error, "is not a Windows image");
    return error_hint(error, "give the .exe or .dll that `nxcc -profile` linked");
}

static bool parse_optional_header(byte_cursor header, pe_image *image, error_info *error)
{
    uint16_t magic = cursor_u16(&header);

    cursor_seek(&header, 56);
    image->size_of_image = cursor_u32(&header);
    cursor_seek(&header, 108);
    uint32_t count = cursor_u32(&header);
    for (uint32_t i = 0; i < count && i < PE_DIRECTORY_COUNT; i++) {
        image->directories[i].rva = cursor_u32(&header);
        image->directories[i].size = cursor_u32(&header);
    }
    if (header.failed || magic != MAGIC_PE32_PLUS)
        return error_set(error, "is damaged: its optional header is not that of a 64-bit image");
    return true;
}

/* A name of over eight bytes is "/N", where N is an offset into the strings after the symbols. */
static void find_long_name(const pe_image *image, pe_section *section)
{
    byte_cursor file = image->file;

    cursor_seek(&file, image->symbols_offset + (uint64_t)image->symbol_count * SYMBOL_SIZE +
                           (uint32_t)strtoul(section->name + 1, NULL, 10));

    size_t room = sizeof section->name - 1, left = cursor_left(&file);

    if (left)
        cursor_read(&file, section->name, left < room ? left : room);
}

static bool parse_section(byte_cursor header, uint64_t *next_rva, pe_image *image,
                          error_info *error)
{
    pe_section *section = ARRAY_PUSH(&image->sections);
    byte_cursor file = image->file;

    section->header_offset = (size_t)(header.data - file.data);
    cursor_read(&header, section->name, 8);
    if (section->name[0] == '/')
        find_long_name(image, section);
    section->size = cursor_u32(&header);
    section->rva = cursor_u32(&header);
    uint32_t stored_size = cursor_u32(&header);
    uint32_t offset = cursor_u32(&header);
    cursor_seek(&header, 36);
    section->executable = cursor_u32(&header) & SECTION_EXECUTABLE;

    if (section->size == 0)
        section->size = stored_size;
    cursor_seek(&file, stored_size ? offset : 0);
    section->bytes = cursor_slice(&file, stored_size < section->size ? stored_size : section->size);
    if (section->bytes.failed)
        return error_set(error, "is cut short or damaged: section %s lies past the end of the file",
                         section->name);
    if (section->rva < *next_rva || (uint64_t)section->rva + section->size > image->size_of_image)
        return error_set(error, "is damaged: section %s overlaps another or leaves the image",
                         section->name);
    *next_rva = (uint64_t)section->rva + section->size;
    return true;
}

bool pe_parse(const void *bytes, size_t size, pe_image *image, error_info *error)
{
    byte_cursor file = cursor_make(bytes, size);

    *image = (pe_image){.file = file};
    if (!has_magic(&file, "MZ", 2))
        return refuse_foreign(image->file, error);
    cursor_seek(&file, 0x3c);
    cursor_seek(&file, cursor_u32(&file));
    if (!has_magic(&file, "PE\0", 4) && !file.failed)
        return refuse_foreign(image->file, error);

    uint16_t machine = cursor_u16(&file);
    uint16_t section_count = cursor_u16(&file);
    image->time_date_stamp = cursor_u32(&file);
    image->symbols_offset = cursor_u32(&file);
    image->symbol_count = cursor_u32(&file);
    uint16_t optional_size = cursor_u16(&file);
    image->is_dll = cursor_u16(&file) & FILE_IS_DLL;
    byte_cursor optional = cursor_slice(&file, optional_size);
    byte_cursor sections = cursor_slice(&file, section_count * UINT64_C(40));

    if (file.failed)
        return error_set(error,
                         "is cut short or damaged: its headers run past the end of the file");
    if (machine != MACHINE_AMD64)
        return error_set(error, "is for %s, and only x86-64 is supported",
                         machine == MACHINE_X86     ? "32-bit x86"
                         : machine == MACHINE_ARM64 ? "ARM64"
                                                    : "another processor");
    if (!parse_optional_header(optional, image, error))
        return false;
    for (uint64_t next_rva = 0; cursor_left(&sections);)
        if (!parse_section(cursor_slice(&sections, 40), &next_rva, image, error))
            return false;
    if (image->directories[PE_FUNCTIONS].size && pe_directory_bytes(image, PE_FUNCTIONS).failed)
        return error_set(error, "is damaged: its function table lies outside its sections");
    return true;
}

void pe_close(pe_image *image)
{
    ARRAY_FREE(&image->sections);
}

const pe_section *pe_section_named(const pe_image *image, const char *name)
{
    for (size_t i = 0; i < image->sections.count; i++)
        if (strcmp(image->sections.items[i].name, name) == 0)
            return &image->sections.items[i];
    return NULL;
}

static int compare_section(const void *key, const void *item)
{
    uint32_t rva = *(const uint32_t *)key;
    const pe_section *section = item;

    return rva < section->rva ? -1 : rva - section->rva >= section->size;
}

const pe_section *pe_section_at(const pe_image *image, uint32_t rva)
{
    return ARRAY_FIND(&image->sections, &rva, compare_section);
}

byte_cursor pe_bytes_at(const pe_image *image, uint32_t rva)
{
    const pe_section *section = pe_section_at(image, rva);
    byte_cursor bytes = section ? section->bytes : cursor_make(NULL, 0);

    cursor_seek(&bytes, section ? rva - section->rva : 1);
    return cursor_slice(&bytes, cursor_left(&bytes));
}

byte_cursor pe_directory_bytes(const pe_image *image, pe_directory_kind kind)
{
    byte_cursor bytes = pe_bytes_at(image, image->directories[kind].rva);

    return cursor_slice(&bytes, image->directories[kind].size);
}

/* Reads the next entry of the function table. */
static bool read_function(const pe_image *image, byte_cursor *table, pe_function *function,
                          bool *chained)
{
    function->start_rva = cursor_u32(table);
    function->end_rva = cursor_u32(table);
    byte_cursor unwind = pe_bytes_at(image, cursor_u32(table));
    *chained = cursor_u8(&unwind) & UNWIND_CHAINED;
    function->prologue_size = cursor_u8(&unwind);
    return !table->failed && !unwind.failed && function->end_rva > function->start_rva;
}

/* The number of entries that start before `rva`. */
static size_t functions_before(byte_cursor table, uint64_t rva)
{
    size_t low = 0, high = table.size / FUNCTION_ENTRY_SIZE;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        cursor_seek(&table, middle * FUNCTION_ENTRY_SIZE);
        if (cursor_u32(&table) < rva)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool pe_function_at(const pe_image *image, uint32_t rva, pe_function *function)
{
    byte_cursor table = pe_directory_bytes(image, PE_FUNCTIONS);
    pe_function piece;
    bool chained;

    cursor_seek(&table, functions_before(table, rva) * FUNCTION_ENTRY_SIZE);
    if (!read_function(image, &table, function, &chained) || function->start_rva != rva)
        return false;
    while (read_function(image, &table, &piece, &chained) && chained &&
           piece.start_rva == function->end_rva)
        function->end_rva = piece.end_rva;
    return true;
}

/* A chained entry's unwind codes are followed by the entry that it continues. */
static uint32_t chain_start(const pe_image *image, byte_cursor entry)
{
    uint32_t start = cursor_u32(&entry);

    for (int i = 0; i < LONGEST_CHAIN; i++) {
        cursor_u32(&entry);
        entry = pe_bytes_at(image, cursor_u32(&entry));
        if (!(cursor_u16(&entry) & UNWIND_CHAINED))
            break;
        cursor_bytes(&entry, (cursor_u8(&entry) + 1U) / 2 * 4 + 1);
        if (cursor_left(&entry) < FUNCTION_ENTRY_SIZE)
            break;
        start = cursor_u32(&entry);
    }
    return start;
}

bool pe_function_around(const pe_image *image, uint32_t rva, pe_function *function)
{
    byte_cursor table = pe_directory_bytes(image, PE_FUNCTIONS);
    size_t count = functions_before(table, rva + UINT64_C(1));
    uint32_t gap_start = 0;
    bool chained;

    if (count) {
        cursor_seek(&table, (count - 1) * FUNCTION_ENTRY_SIZE);

        byte_cursor entry = table;

        read_function(image, &table, function, &chained);
        function->entry_rva = chain_start(image, entry);
        if (function->start_rva <= rva && rva < function->end_rva)
            return true;
        gap_start = function->end_rva <= rva ? function->end_rva : rva;
    }

    uint32_t next = cursor_u32(&table);

    *function = (pe_function){.start_rva = gap_start, .end_rva = next > rva ? next : UINT32_MAX};
    return false;
}

bool pe_debug_codeview(const pe_image *image, pe_codeview *codeview)
{
    byte_cursor entries = pe_directory_bytes(image, PE_DEBUG);

    *codeview = (pe_codeview){0};
    while (cursor_left(&entries) >= DEBUG_ENTRY_SIZE) {
        byte_cursor entry = cursor_slice(&entries, DEBUG_ENTRY_SIZE);

        cursor_seek(&entry, 12);
        uint32_t type = cursor_u32(&entry);
        uint32_t size = cursor_u32(&entry);
        byte_cursor data = pe_bytes_at(image, cursor_u32(&entry));
        data = cursor_slice(&data, size);
        if (type == DEBUG_CODEVIEW && has_magic(&data, "RSDS", 4)) {
            codeview->guid = cursor_bytes(&data, 16);
            codeview->age = cursor_u32(&data);
            const char *path = cursor_string(&data);
            codeview->pdb_path = path ? path : "";
            return codeview->guid != NULL;
        }
    }
    return false;
}
