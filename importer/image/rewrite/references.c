/* Marks the code that an image's data leads to: pointers, tables of jumps, and exception tables.
 *
 * Nothing says which format a handler's data has, so it is read in every known one. A wrong reading
 * only adds marks. */
#include "image/rewrite/frames.h"
#include "image/rewrite/survey.h"

#include <string.h>

static void mark_pointer(code_survey *survey, uint64_t address)
{
    uint32_t rva = format_rva_of(survey->pe, address);

    if (!survey_is_code(survey, rva))
        return;
    survey_set(survey, rva, MARK_ENTERED | MARK_PINNED | MARK_CASE);
    *ARRAY_PUSH(&survey->likely) = rva;
}

static void freeze(code_survey *survey, uint32_t rva, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        survey_set(survey, rva + i, MARK_FROZEN);
}

static bool is_loaded(const pe_image *pe, size_t section)
{
    return !(pe->tables.sections[section].flags & SECTION_DISCARDABLE);
}

/* Without relocations, any eight bytes can be a pointer. */
static void guess_pointers(code_survey *survey, byte_cursor bytes)
{
    uint64_t base = format_header(survey->pe)->base, address;

    for (size_t at = 0; at + sizeof address <= bytes.size; at++) {
        memcpy(&address, bytes.data + at, sizeof address);
        if (address - base < survey->code_end)
            mark_pointer(survey, address);
    }
}

void survey_read_pointers(code_survey *survey)
{
    const pe_image *pe = survey->pe;
    uint32_t entry_rva = format_header(pe)->entry_rva;
    rva_list places = {0};

    format_read_relocations(format_directory(pe, DIRECTORY_RELOCATIONS), &places);
    for (size_t i = 0; i < places.count; i++) {
        byte_cursor bytes = pe_bytes_at(pe, places.items[i]);

        freeze(survey, places.items[i], sizeof(uint64_t));
        mark_pointer(survey, cursor_u64(&bytes));
    }
    for (size_t i = 0; places.count == 0 && i < pe->sections.count; i++)
        if (is_loaded(pe, i))
            guess_pointers(survey, pe->sections.items[i].bytes);
    places.count = 0;
    format_read_dynamic_relocations(pe, &places);
    for (size_t i = 0; i < places.count; i++)
        freeze(survey, places.items[i], sizeof(uint32_t));
    ARRAY_FREE(&places);
    survey_set(survey, entry_rva, MARK_ENTERED | MARK_PINNED);
    *ARRAY_PUSH(&survey->proven) = entry_rva;
}

static void read_jump_table(code_survey *survey, uint32_t table, uint32_t limit, uint32_t origin)
{
    byte_cursor entries = pe_bytes_at(survey->pe, table);

    for (uint32_t at = table; at < limit && cursor_left(&entries) >= 4; at += 4) {
        uint32_t target = origin + cursor_u32(&entries);

        if (!survey_is_code(survey, target))
            return;
        survey_set(survey, target, MARK_PINNED | MARK_CASE);
    }
}

/* mingw-w64's start-up applies its own relocations: an import's slot, a place, and a size in bits.
 */
static bool is_pseudo_relocation(const code_survey *survey, const uint32_t words[3])
{
    const image_name *slot = (words[2] == 32 || words[2] == 64) && words[1] < survey->code_end
                                 ? names_find(survey->image, &survey->names, words[0])
                                 : NULL;

    return slot && slot->source == NAME_IMPORT;
}

static void read_words(code_survey *survey, const pe_section *section)
{
    const full_header *header = format_header(survey->pe);
    nxp_pe_range functions = header->directories[NXP_PE_FUNCTIONS];
    nxp_pe_range resources = header->directories[DIRECTORY_RESOURCES];
    uint32_t words[3] = {0};

    for (uint32_t at = 0; at + sizeof *words <= section->bytes.size; at += sizeof *words) {
        uint32_t rva = section->rva + at;

        if (rva - functions.rva < functions.size || rva - resources.rva < resources.size ||
            survey_marks(survey, rva) & MARK_PLAIN_CODE)
            continue;
        words[0] = words[1];
        words[1] = words[2];
        memcpy(&words[2], section->bytes.data + at, sizeof *words);
        survey_set(survey, words[2], MARK_LISTED);
        survey_set(survey, format_rva_of(survey->pe, words[2]), MARK_LISTED);
        if (is_pseudo_relocation(survey, words))
            freeze(survey, words[1], words[2] / 8);
    }
}

/* The Itanium ABI's table of calls and their landing pads, which GCC, Clang and Rust write. */
static void read_landing_pads(code_survey *survey, byte_cursor data, uint32_t start, size_t *budget)
{
    enum { OMITTED = 0xFF, LEB128 = 1 };

    if (cursor_u8(&data) != OMITTED)
        return;
    if (cursor_u8(&data) != OMITTED)
        cursor_varint(&data);

    bool is_leb128 = cursor_u8(&data) == LEB128;
    byte_cursor calls = cursor_slice(&data, cursor_varint(&data));

    for (; cursor_left(&calls) && *budget; --*budget) {
        uint32_t pad = 0;

        for (int field = 0; field < 3; field++)
            pad = is_leb128 ? (uint32_t)cursor_varint(&calls) : cursor_u32(&calls);
        cursor_varint(&calls);
        if (pad)
            survey_set(survey, start + pad, MARK_PINNED);
    }
}

/* The low bits of the first byte count the bytes that follow. */
static uint32_t read_compressed(byte_cursor *bytes)
{
    uint32_t number = cursor_u8(bytes);
    unsigned more = (unsigned)__builtin_ctz(~number | 16);

    if (more >= 4)
        return cursor_u32(bytes);
    for (unsigned i = 1; i <= more; i++)
        number |= (uint32_t)cursor_u8(bytes) << 8 * i;
    return number >> (more + 1);
}

static void read_catches(code_survey *survey, byte_cursor catches, uint32_t start, size_t *budget)
{
    enum { HAS_ADJECTIVES = 1, HAS_TYPE = 2, HAS_OBJECT = 4, HAS_RVAS = 8 };

    for (uint32_t left = read_compressed(&catches); left && !catches.failed && *budget;
         left--, --*budget) {
        uint8_t header = cursor_u8(&catches);

        if (header & HAS_ADJECTIVES)
            read_compressed(&catches);
        if (header & HAS_TYPE)
            cursor_u32(&catches);
        if (header & HAS_OBJECT)
            read_compressed(&catches);
        survey_set(survey, cursor_u32(&catches), MARK_LISTED);
        for (unsigned i = 0; i < (header >> 4 & 3U); i++)
            survey_set(survey,
                       header & HAS_RVAS ? cursor_u32(&catches) : start + read_compressed(&catches),
                       MARK_PINNED);
    }
}

/* Where each catch goes on, in the compressed tables of __CxxFrameHandler4. */
static void read_continuations(code_survey *survey, byte_cursor data, uint32_t start,
                               size_t *budget)
{
    enum { HAS_BBT = 4, HAS_UNWIND_MAP = 8, HAS_TRY_MAP = 16 };
    byte_cursor info = pe_bytes_at(survey->pe, cursor_u32(&data));
    uint8_t header = cursor_u8(&info);

    if (header & HAS_BBT)
        read_compressed(&info);
    if (header & HAS_UNWIND_MAP) {
        byte_cursor actions = pe_bytes_at(survey->pe, cursor_u32(&info));

        for (uint32_t left = read_compressed(&actions); left && !actions.failed && *budget;
             left--, --*budget) {
            uint32_t kind = read_compressed(&actions) & 3; /* none, two with objects, a funclet */

            if (kind)
                survey_set(survey, cursor_u32(&actions), MARK_LISTED);
            if (kind == 1 || kind == 2)
                read_compressed(&actions);
        }
    }

    byte_cursor tries = pe_bytes_at(survey->pe, header & HAS_TRY_MAP ? cursor_u32(&info) : 0);

    for (uint32_t left = read_compressed(&tries); left && !tries.failed && *budget; left--) {
        --*budget;
        for (int state = 0; state < 3; state++)
            read_compressed(&tries);
        read_catches(survey, pe_bytes_at(survey->pe, cursor_u32(&tries)), start, budget);
    }
}

static void read_handler_data(code_survey *survey, const code_part *part)
{
    enum { FH3_MAGIC = 0x19930520, SPARE_ENTRIES = 256 };
    frame_state frame;

    if (!part->entry || !frames_read(survey->pe, part->entry, FRAMES_BODY, &frame) ||
        !frame.handler_rva)
        return;

    byte_cursor data = pe_bytes_at(survey->pe, frame.handler_data_rva), first = data;
    byte_cursor magic = pe_bytes_at(survey->pe, cursor_u32(&first));
    /* An entry stands for some bytes of code, which bounds the work on data of another format. */
    size_t budget = part->end_rva - part->start_rva + SPARE_ENTRIES;

    read_landing_pads(survey, data, frame.primary.start_rva, &budget);
    if ((cursor_u32(&magic) & 0x1FFFFFF0) != FH3_MAGIC)
        read_continuations(survey, data, frame.primary.start_rva, &budget);
}

static void read_guard_table(code_survey *survey, const load_config *config, guard_table table)
{
    byte_cursor entries = format_guard_table(survey->pe, config, table);

    while (cursor_left(&entries)) {
        byte_cursor entry = cursor_slice(&entries, format_guard_stride(config));

        survey_set(survey, cursor_u32(&entry), MARK_PINNED);
    }
}

void survey_read_tables(code_survey *survey)
{
    const pe_image *pe = survey->pe;
    load_config config = format_load_config(pe);

    format_sort_rvas(&survey->tables);
    for (size_t i = 0; i < survey->tables.count; i++) {
        uint32_t table = survey->tables.items[i];
        uint32_t limit = i + 1 < survey->tables.count ? survey->tables.items[i + 1] : UINT32_MAX;

        if (survey_marks(survey, table) & MARK_START)
            continue;
        read_jump_table(survey, table, limit, table);
        if (survey_marks(survey, table) & MARK_DATA)
            read_jump_table(survey, table, limit, 0);
    }
    for (size_t i = 0; i < pe->sections.count; i++)
        if (is_loaded(pe, i))
            read_words(survey, &pe->sections.items[i]);
    FOR_EACH_PART (survey, part)
        read_handler_data(survey, part);
    read_guard_table(survey, &config, config.call_targets);
    read_guard_table(survey, &config, config.longjmp_targets);
    read_guard_table(survey, &config, config.continuations);
}
