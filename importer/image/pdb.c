/* Checks a PDB against its image, and reads the checksums of its source files. LLVM's symbolizer
 * takes any PDB that has the right name, and answers for a damaged one as for code without lines.
 *
 * The layout is that of LLVM's pages "The PDB File Format". */
#include "image/debug_file.h"

#include "support/file.h"

#include <string.h>

enum { STREAM_INFO = 1, STREAM_TYPES = 2, STREAM_DBI = 3, NO_STREAM = 0xFFFF };
enum { SUPERBLOCK_BYTES = 56, DBI_HEADER_BYTES = 64, MODULE_HEADER_BYTES = 64 };
enum { TYPES_VERSION = 20040203, C13_SIGNATURE = 4, FILE_CHECKSUMS = 0xF4 };

typedef struct {
    uint32_t size;
    byte_cursor blocks;
} msf_stream;

typedef struct {
    FILE *file;
    uint64_t size;
    uint32_t block_size;
    byte_buffer directory;
    ARRAY_OF(msf_stream) streams;
} msf_file;

static const byte_cursor unreadable = {.failed = true};

/* Reads a part of the stream into `bytes`, and gives a cursor on that. */
static byte_cursor read_part(const msf_file *msf, msf_stream stream, uint64_t offset, uint64_t size,
                             byte_buffer *bytes)
{
    buffer_truncate(bytes, 0);
    if (offset + size > stream.size || size > msf->size)
        return unreadable;
    cursor_bytes(&stream.blocks, offset / msf->block_size * 4);
    for (uint64_t skip = offset % msf->block_size; bytes->size < size; skip = 0) {
        uint64_t block = cursor_u32(&stream.blocks), left = size - bytes->size;
        size_t piece = left < msf->block_size - skip ? left : msf->block_size - skip;

        if (!block || !file_seek(msf->file, block * msf->block_size + skip) ||
            fread(buffer_extend(bytes, piece), 1, piece, msf->file) != piece)
            return unreadable;
    }
    return cursor_make(bytes->data, bytes->size);
}

static msf_stream stream_at(const msf_file *msf, uint32_t number)
{
    return number < msf->streams.count ? msf->streams.items[number] : (msf_stream){0};
}

static byte_cursor read_stream(const msf_file *msf, uint32_t number, byte_buffer *bytes)
{
    return read_part(msf, stream_at(msf, number), 0, stream_at(msf, number).size, bytes);
}

static uint64_t list_bytes(const msf_file *msf, uint64_t size)
{
    return (size + msf->block_size - 1) / msf->block_size * 4;
}

/* The directory is a count of streams, their sizes, and then the blocks of each. */
static bool read_directory(msf_file *msf)
{
    static const char signature[] = "Microsoft C/C++ MSF 7.00\r\n";
    uint32_t super[SUPERBLOCK_BYTES / 4];
    byte_buffer map = {0};

    if (fread(super, sizeof super, 1, msf->file) != 1 ||
        memcmp(super, signature, sizeof signature - 1) != 0 || super[8] == 0 ||
        (uint64_t)super[8] * super[10] > msf->size)
        return false;
    msf->block_size = super[8];

    msf_stream first = {msf->block_size, cursor_make(&super[13], 4)};
    msf_stream listed = {super[11], read_part(msf, first, 0, list_bytes(msf, super[11]), &map)};
    byte_cursor rest = read_part(msf, listed, 0, listed.size, &msf->directory);
    byte_cursor sizes = cursor_slice(&rest, 4 * (uint64_t)cursor_u32(&rest));

    while (cursor_left(&sizes)) {
        uint32_t size = cursor_u32(&sizes);

        size = size == UINT32_MAX ? 0 : size;
        *ARRAY_PUSH(&msf->streams) = (msf_stream){size, cursor_slice(&rest, list_bytes(msf, size))};
    }
    buffer_free(&map);
    return !rest.failed;
}

/* The info stream ends with a hash table from names to streams. */
static uint32_t find_names_stream(byte_cursor info)
{
    byte_cursor names = cursor_slice(&info, cursor_u32(&info));
    uint32_t count = cursor_u32(&info);

    cursor_u32(&info);
    for (int bit_set = 0; bit_set < 2; bit_set++)
        cursor_bytes(&info, 4 * (uint64_t)cursor_u32(&info));
    for (; count > 0 && !info.failed; count--) {
        byte_cursor at = names;

        cursor_seek(&at, cursor_u32(&info));

        const char *name = cursor_string(&at);
        uint32_t stream = cursor_u32(&info);

        if (name && strcmp(name, "/names") == 0)
            return stream;
    }
    return NO_STREAM;
}

static void align(byte_cursor *cursor)
{
    if (cursor_left(cursor))
        cursor_seek(cursor, (cursor->offset + 3) / 4 * 4);
}

static bool read_checksums(byte_cursor entries, byte_cursor names, source_checksums *checksums)
{
    while (cursor_left(&entries)) {
        byte_cursor name = names;

        cursor_seek(&name, cursor_u32(&entries));

        uint8_t size = (uint8_t)cursor_u16(&entries); /* the other byte is the algorithm */

        checksums_add(checksums, cursor_string(&name), cursor_bytes(&entries, size), size);
        entries.failed |= name.failed;
        align(&entries);
    }
    return !entries.failed;
}

/* A module's stream has a signature, its symbols, and its lines in two formats. */
static bool read_module(const msf_file *msf, byte_cursor header, byte_cursor names,
                        source_checksums *checksums)
{
    byte_buffer bytes = {0};

    cursor_seek(&header, 34);

    msf_stream stream = stream_at(msf, cursor_u16(&header));
    uint64_t symbols = cursor_u32(&header), old_lines = cursor_u32(&header);
    uint32_t size = cursor_u32(&header);

    if (size == 0)
        return !header.failed;

    byte_cursor start = read_part(msf, stream, 0, 4, &bytes);
    bool ok = !symbols || cursor_u32(&start) == C13_SIGNATURE;
    byte_cursor lines = read_part(msf, stream, symbols + old_lines, size, &bytes);

    while (ok && cursor_left(&lines)) {
        uint32_t kind = cursor_u32(&lines);
        byte_cursor part = cursor_slice(&lines, cursor_u32(&lines));

        ok = kind != 0 && (kind != FILE_CHECKSUMS || read_checksums(part, names, checksums));
        align(&lines);
    }
    buffer_free(&bytes);
    return ok && !lines.failed;
}

static bool read_modules(const msf_file *msf, uint32_t list_size, uint32_t names_stream,
                         source_checksums *checksums)
{
    byte_buffer list_data = {0}, names_data = {0};
    byte_cursor list =
        read_part(msf, stream_at(msf, STREAM_DBI), DBI_HEADER_BYTES, list_size, &list_data);
    byte_cursor table = read_stream(msf, names_stream, &names_data);

    cursor_u64(&table);

    byte_cursor names = cursor_slice(&table, cursor_u32(&table));

    while (cursor_left(&list)) {
        byte_cursor header = cursor_slice(&list, MODULE_HEADER_BYTES);
        const char *name = cursor_string(&list);

        cursor_string(&list);
        align(&list);
        list.failed |= !name || !read_module(msf, header, names, checksums);
    }
    buffer_free(&names_data);
    buffer_free(&list_data);
    return !list.failed;
}

/* Tools that edit a PDB raise the age in its first stream. The image's is that of the DBI one. */
static debug_kind read_streams(const msf_file *msf, const pe_codeview *wanted,
                               source_checksums *checksums)
{
    byte_buffer bytes = {0};
    byte_cursor info = read_stream(msf, STREAM_INFO, &bytes);
    bool has_version = cursor_u32(&info) != 0;
    uint8_t guid[16];

    cursor_u64(&info);

    bool has_guid = cursor_read(&info, guid, sizeof guid) && has_version;
    uint32_t names_stream = find_names_stream(info);
    byte_cursor types = read_part(msf, stream_at(msf, STREAM_TYPES), 0, 4, &bytes);
    bool has_types = types.failed || cursor_u32(&types) == TYPES_VERSION;
    byte_cursor dbi = read_part(msf, stream_at(msf, STREAM_DBI), 0, DBI_HEADER_BYTES, &bytes);
    bool has_dbi = cursor_u32(&dbi) == UINT32_MAX;

    cursor_seek(&dbi, 8);

    uint32_t age = cursor_u32(&dbi);

    cursor_seek(&dbi, 24);

    uint32_t list_size = cursor_u32(&dbi);

    buffer_free(&bytes);
    if (has_guid &&
        (memcmp(guid, wanted->guid, sizeof guid) != 0 || (has_dbi && age != wanted->age)))
        return DEBUG_MISMATCH;
    return has_guid && has_dbi && has_types && read_modules(msf, list_size, names_stream, checksums)
               ? DEBUG_PDB
               : DEBUG_UNREADABLE;
}

debug_kind pdb_read(FILE *file, uint64_t size, const pe_codeview *wanted,
                    source_checksums *checksums)
{
    msf_file msf = {.file = file, .size = size};
    debug_kind status =
        read_directory(&msf) ? read_streams(&msf, wanted, checksums) : DEBUG_UNREADABLE;

    if (status != DEBUG_PDB)
        strings_free(checksums);
    ARRAY_FREE(&msf.streams);
    buffer_free(&msf.directory);
    return status;
}
