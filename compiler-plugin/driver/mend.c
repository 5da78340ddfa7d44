/* Keeps LLD from dropping the unwind data of a stripped libstdc++.a.
 *
 * GCC puts that of each inline function and template in a COMDAT section, `.pdata$NAME`. Stripping
 * removes the symbols of those sections, as Debian's packages do, and LLD discards a COMDAT section
 * that has none. An exception that passes through such a function then crashes the program.
 *
 * Field offsets are those of Microsoft's "PE Format" page. The archive has GNU's one index. */
#include "driver/build.h"

#include "driver/scratch.h"
#include "nxp_pe.h"
#include "support/cursor.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <string.h>

#define LIBRARY "libstdc++.a"
#define ARCHIVE_MAGIC "!<arch>\n"

enum {
    MEMBER_HEADER_SIZE = 60,
    MEMBER_SIZE_OFFSET = 48,
    MEMBER_SIZE_DIGITS = 10,
    SYMBOL_COUNT_OFFSET = 12,
    FILE_HEADER_SIZE = 20,
    SECTION_COMDAT = 0x1000,
    SYMBOL_SIZE = 18,
    CLASS_STATIC = 3,
    SELECT_ANY = 2,
};

#pragma pack(push, 1)
/* A symbol with a long name, and its auxiliary record. */
typedef struct {
    uint32_t zero, name_offset, value;
    uint16_t section, type;
    uint8_t storage_class, auxiliary_count;
    uint32_t length;
    uint16_t relocations, lines;
    uint32_t checksum;
    uint16_t associate;
    uint8_t selection, unused[3];
} section_symbol;
#pragma pack(pop)

/* Appends the symbol that the section needs, if it is a COMDAT of .pdata. */
static void add_symbol(byte_buffer *added, const nxp_pe_section *header, byte_cursor strings,
                       uint16_t number)
{
    section_symbol symbol = {.section = number,
                             .storage_class = CLASS_STATIC,
                             .auxiliary_count = 1,
                             .length = header->stored_size,
                             .relocations = header->relocation_count,
                             .selection = SELECT_ANY};
    char reference[sizeof header->name + 1] = "";

    memcpy(reference, header->name, sizeof header->name);
    symbol.name_offset = reference[0] == '/' ? (uint32_t)strtoul(reference + 1, NULL, 10) : 0;
    cursor_seek(&strings, symbol.name_offset);

    const char *name = cursor_string(&strings);
    if (header->flags & SECTION_COMDAT && symbol.name_offset && name &&
        text_starts_with(name, ".pdata$"))
        buffer_append(added, &symbol, sizeof symbol);
}

/* Appends the member, with the symbols that it lacks if it is an object. */
static void mend_member(byte_buffer *out, byte_cursor member)
{
    bool is_object = cursor_u16(&member) == NXP_PE_AMD64;
    uint16_t section_count = cursor_u16(&member);
    cursor_u32(&member);
    uint32_t symbols_offset = cursor_u32(&member), symbol_count = cursor_u32(&member);
    cursor_seek(&member, FILE_HEADER_SIZE + (uint64_t)cursor_u16(&member));
    const nxp_pe_section *sections =
        (const void *)cursor_bytes(&member, section_count * sizeof *sections);
    cursor_seek(&member, symbols_offset);
    byte_cursor symbols = cursor_slice(&member, (uint64_t)symbol_count * SYMBOL_SIZE);
    byte_cursor strings = cursor_slice(&member, cursor_left(&member));

    if (!is_object || member.failed || !symbols_offset) {
        buffer_append(out, member.data, member.size);
        return;
    }

    bool *has_symbol = memory_alloc(section_count + 1U, sizeof *has_symbol);
    while (cursor_left(&symbols)) {
        cursor_bytes(&symbols, 12);
        uint16_t number = cursor_u16(&symbols);
        cursor_bytes(&symbols, 3);
        cursor_bytes(&symbols, (uint64_t)cursor_u8(&symbols) * SYMBOL_SIZE);
        has_symbol[number <= section_count ? number : 0] = true;
    }

    size_t start = out->size;
    buffer_append(out, member.data, member.size - strings.size);
    for (unsigned number = 1; number <= section_count; number++)
        if (!has_symbol[number])
            add_symbol(out, &sections[number - 1], strings, (uint16_t)number);
    symbol_count = (uint32_t)((out->size - start - symbols_offset) / SYMBOL_SIZE);
    memcpy(out->data + start + SYMBOL_COUNT_OFFSET, &symbol_count, sizeof symbol_count);
    buffer_append(out, strings.data, strings.size);
    free(has_symbol);
}

typedef struct {
    size_t from, to;
} member_move;

typedef ARRAY_OF(member_move) move_list;

static int compare_move(const void *key, const void *item)
{
    return COMPARE(*(const size_t *)key, ((const member_move *)item)->from);
}

/* The first member has a count, and then the offset of each symbol's member. All are big-endian. */
static bool mend_index(byte_buffer *out, const move_list *moves)
{
    byte_cursor index = cursor_make(out->data, out->size);

    cursor_seek(&index, strlen(ARCHIVE_MAGIC) + MEMBER_HEADER_SIZE);
    for (uint32_t left = __builtin_bswap32(cursor_u32(&index)); left && !index.failed; left--) {
        size_t place = index.offset;
        size_t old = __builtin_bswap32(cursor_u32(&index));
        const member_move *move = ARRAY_FIND(moves, &old, compare_move);

        if (!move)
            return false;

        uint32_t offset = __builtin_bswap32((uint32_t)move->to);
        memcpy(out->data + place, &offset, sizeof offset);
    }
    return !index.failed;
}

/* Returns false if nothing is missing, or if the linker had better judge the file. */
static bool mend_archive(byte_buffer *out, const byte_buffer *archive)
{
    byte_cursor file = cursor_make(archive->data, archive->size);
    move_list moves = {0};

    if (!text_starts_with(buffer_text(archive), ARCHIVE_MAGIC "/ "))
        return false;
    buffer_append(out, cursor_bytes(&file, strlen(ARCHIVE_MAGIC)), strlen(ARCHIVE_MAGIC));
    while (cursor_left(&file)) {
        char header[MEMBER_HEADER_SIZE + 1] = "", digits[32];
        size_t start = out->size;

        *ARRAY_PUSH(&moves) = (member_move){file.offset, start};
        cursor_read(&file, header, MEMBER_HEADER_SIZE);
        buffer_append(out, header, MEMBER_HEADER_SIZE);
        mend_member(out, cursor_slice(&file, strtoull(header + MEMBER_SIZE_OFFSET, NULL, 10)));
        (void)snprintf(digits, sizeof digits, "%-10zu", out->size - start - MEMBER_HEADER_SIZE);
        memcpy(out->data + start + MEMBER_SIZE_OFFSET, digits, MEMBER_SIZE_DIGITS);
        if (file.offset % 2 && cursor_left(&file))
            buffer_append(out, cursor_bytes(&file, 1), 1);
        file.failed |= start > strlen(ARCHIVE_MAGIC) && text_starts_with(header, "/ ");
    }

    bool is_mended = !file.failed && out->size > archive->size && mend_index(out, &moves);
    ARRAY_FREE(&moves);
    return is_mended;
}

/* The library's path, for the caller to free, if the job asks LLD for the static one. */
static char *find_library(const string_list *job)
{
    bool is_static = false, is_wanted = false;

    for (size_t i = 1; i < job->count; i++) {
        const char *word = job->items[i] + text_starts_with(job->items[i], "--");

        if (!strcmp(word, "-Bstatic") || !strcmp(word, "-static") || !strcmp(word, "-Bdynamic"))
            is_static = strcmp(word, "-Bdynamic") != 0;
        is_wanted |= (is_static && !strcmp(word, "-lstdc++")) || !strcmp(word, "-l:" LIBRARY);
    }
    for (size_t i = 1; is_wanted && strstr(path_name(job->items[0]), "lld") && i < job->count;
         i++) {
        if (!text_starts_with(job->items[i], "-L"))
            continue;

        char *path = path_join(job->items[i] + 2, LIBRARY);
        if (file_exists(path))
            return path;
        free(path);
    }
    return NULL;
}

/* Spares other commands the plan. */
static bool may_link_statically(const request *command)
{
    bool is_named = false, is_static = false;

    for (size_t i = 0; i < command->arguments.count; i++) {
        const char *word = command->arguments.items[i];

        is_named |= strstr(word, "stdc++") != NULL;
        is_static |= word[0] == '-' && (strstr(word, "static") || strstr(word, LIBRARY));
    }
    return is_static && (is_named || command->mode == MODE_CXX) &&
           !request_stops_before_link(command) && !request_has(command, "-###", NULL);
}

bool mend_add_options(string_list *extra, const request *command, const toolchain *tools,
                      error_info *error)
{
    build_plan plan = {0};
    byte_buffer archive = {0}, mended = {0};
    char *path = NULL, *copy = NULL;
    const char *folder = NULL;
    bool ok = false;

    if (!may_link_statically(command))
        return true;
    if (!plan_make(&plan, command, tools, extra, error))
        goto done;
    path = plan_link_job(&plan) ? find_library(plan_link_job(&plan)) : NULL;
    ok = !path || file_read(path, &archive, error);
    if (!ok || !path || !mend_archive(&mended, &archive))
        goto done;
    ok = (folder = scratch_folder(error)) &&
         file_write(copy = path_join(folder, LIBRARY), mended.data, mended.size, error);
    if (ok)
        strings_addf(extra, "-L%s", folder);
done:
    free(copy);
    free(path);
    buffer_free(&mended);
    buffer_free(&archive);
    plan_free(&plan);
    return ok;
}
