/* Reads the checksums of source files from an image's DWARF. Only version 5 has them, in the header
 * of each line table: see its section 6.2.4. */
#include "image/debug_file.h"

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

static const char *string_in(const pe_image *image, const char *section_name, uint32_t offset)
{
    byte_cursor bytes = pe_section_bytes(image, section_name);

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
        cursor_varint(header);
    else if (form == FORM_BLOCK)
        cursor_bytes(header, cursor_varint(header));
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
        cursor_varint(header);
    for (uint64_t count = cursor_varint(header); count > 0 && fields && !header->failed; count--) {
        byte_cursor format = formats, md5 = {.failed = true};
        const char *path = NULL;

        for (unsigned i = 0; i < fields; i++) {
            uint64_t content = cursor_varint(&format), form = cursor_varint(&format);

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
    byte_cursor tables = pe_section_bytes(image, ".debug_line");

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
