/* Reads only the header of each line table, as section 6.2.4 of DWARF 5 lays it out. */
#include "image/dwarf_files.h"

enum { CONTENT_PATH = 1, CONTENT_MD5 = 5 };
enum {
    FORM_DATA2 = 0x05,
    FORM_DATA4 = 0x06,
    FORM_DATA8 = 0x07,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_DATA1 = 0x0B,
    FORM_STRP = 0x0E,
    FORM_UDATA = 0x0F,
    FORM_DATA16 = 0x1E,
    FORM_LINE_STRP = 0x1F,
};

static uint64_t read_leb(byte_cursor *cursor)
{
    uint64_t number = 0;
    uint8_t byte = 0x80;

    for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        byte = cursor_u8(cursor);
        number |= (uint64_t)(byte & 0x7F) << shift;
    }
    return number;
}

static const char *string_in(const pe_image *image, const char *section_name, uint32_t offset)
{
    const pe_section *section = pe_section_named(image, section_name);
    byte_cursor bytes = section ? section->bytes : cursor_make(NULL, 0);

    cursor_seek(&bytes, offset);
    return cursor_string(&bytes);
}

/* Steps over a value, and returns it if it is text. */
static const char *read_value(const pe_image *image, byte_cursor *header, uint64_t form)
{
    static const uint8_t sizes[] = {
        [FORM_DATA1] = 1, [FORM_DATA2] = 2, [FORM_DATA4] = 4, [FORM_DATA8] = 8, [FORM_DATA16] = 16};

    if (form == FORM_STRING)
        return cursor_string(header);
    if (form == FORM_STRP || form == FORM_LINE_STRP)
        return string_in(image, form == FORM_STRP ? ".debug_str" : ".debug_line_str",
                         cursor_u32(header));
    if (form == FORM_UDATA)
        read_leb(header);
    else if (form == FORM_BLOCK)
        cursor_bytes(header, read_leb(header));
    else if (form < sizeof sizes && sizes[form])
        cursor_bytes(header, sizes[form]);
    else
        header->failed = true;
    return NULL;
}

/* The list of folders, or that of files: what an entry holds, and then the entries. */
static void read_list(const pe_image *image, byte_cursor *header, source_checksums *checksums)
{
    uint8_t fields = cursor_u8(header);
    const byte_cursor formats = *header;

    for (unsigned i = 0; i < 2U * fields; i++)
        read_leb(header);
    for (uint64_t count = read_leb(header); count > 0 && fields && !header->failed; count--) {
        byte_cursor format = formats, md5 = {.failed = true};
        const char *path = NULL;

        for (unsigned i = 0; i < fields; i++) {
            uint64_t content = read_leb(&format), form = read_leb(&format);

            if (content == CONTENT_MD5 && form == FORM_DATA16)
                md5 = *header;

            const char *text = read_value(image, header, form);

            path = content == CONTENT_PATH ? text : path;
        }
        checksums_add(checksums, path, cursor_bytes(&md5, DIGEST_MD5), DIGEST_MD5);
    }
}

void dwarf_add_checksums(const pe_image *image, source_checksums *checksums)
{
    const pe_section *section = pe_section_named(image, ".debug_line");
    byte_cursor tables = section ? section->bytes : cursor_make(NULL, 0);

    while (cursor_left(&tables)) {
        byte_cursor header = cursor_slice(&tables, cursor_u32(&tables));

        if (cursor_u16(&header) != 5)
            continue;
        cursor_bytes(&header, 11); /* up to the number of opcodes, which counts itself */
        cursor_bytes(&header, cursor_u8(&header) - 1U);
        read_list(image, &header, checksums);
        read_list(image, &header, checksums);
    }
}
