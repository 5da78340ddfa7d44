/* Reads the .nxprof section, and gives each procedure its sites. */
#include "image/image.h"

#include "support/file.h"
#include "support/memory.h"

#include <inttypes.h>

static bool damaged(error_info *error, uint32_t rva, const char *problem)
{
    error_set(error, "is damaged: the " NXP_IMAGE_SECTION " entry at 0x%" PRIx32 " %s", rva,
              problem);
    return error_hint(error, "link it again");
}

static bool read_procedure(byte_cursor entry, uint32_t rva, image_file *image, error_info *error)
{
    nxp_image_procedure fields;
    image_procedure *procedure;

    cursor_read(&entry, &fields, sizeof fields);
    procedure = fields.flags & NXP_PROCEDURE_ZONE ? ARRAY_PUSH(&image->zones)
                                                  : ARRAY_PUSH(&image->procedures);
    *procedure = (image_procedure){
        .entry_rva = rva,
        .code_rva = fields.code_rva,
        .stable_id = fields.stable_id,
        .line = fields.line,
        .flags = fields.flags,
        .skipped = fields.entry.type == NXP_ENTRY_SKIPPED,
        .skip_reason = fields.skip_reason,
    };
    procedure->name = cursor_string(&entry);
    procedure->linkage_name = cursor_string(&entry);
    procedure->unit = cursor_string(&entry);
    procedure->source_file = cursor_string(&entry);
    image->skipped_count += procedure->skipped;
    image->untimed_count += !procedure->skipped && procedure->skip_reason;
    return !entry.failed || damaged(error, rva, "is too short for a procedure and its names");
}

static bool read_site(byte_cursor entry, uint32_t rva, image_file *image, error_info *error)
{
    nxp_image_site fields;

    if (!cursor_read(&entry, &fields, sizeof fields))
        return damaged(error, rva, "is too short for a site");
    *ARRAY_PUSH(&image->sites) =
        (image_site){fields.site_rva, fields.procedure_rva, fields.entry.type};
    return true;
}

static bool read_entries(const pe_section *section, image_file *image, error_info *error)
{
    const uint8_t *table = section->bytes.data;
    size_t offset = 0;

    if (section->bytes.size != section->size || (table - image->pe.file.data) % 4)
        return damaged(error, section->rva, "is not stored as a linker stores it");
    for (const nxp_image_entry *entry; (entry = nxp_image_next(table, section->size, &offset));) {
        byte_cursor bytes = cursor_make(entry, (size_t)entry->words * 4);
        uint32_t rva = section->rva + (uint32_t)(offset - bytes.size);

        if (entry->version != NXP_IMAGE_VERSION) {
            error_set(error, "has metadata version %d, and this build reads version %d",
                      entry->version, NXP_IMAGE_VERSION);
            return error_hint(error, "use the nxprof that came with the nxcc that built it");
        }
        if (entry->type < NXP_ENTRY_PROCEDURE || entry->type > NXP_ENTRY_ZONE_UNWIND)
            return damaged(error, rva, "has an unknown type");
        if (!(entry->type < NXP_ENTRY_ENTER ? read_procedure : read_site)(bytes, rva, image, error))
            return false;
    }
    return offset == section->size ||
           damaged(error, section->rva + (uint32_t)offset, "has an impossible size");
}

static int compare_sites(const void *a, const void *b)
{
    const image_site *first = a, *second = b;
    int order = COMPARE(first->procedure_rva, second->procedure_rva);

    return order ? order : COMPARE(first->rva, second->rva);
}

static int compare_procedures(const void *a, const void *b)
{
    const image_procedure *first = a, *second = b;
    int order = COMPARE(first->code_rva, second->code_rva);

    return order ? order : COMPARE(first->entry_rva, second->entry_rva);
}

static int compare_entries(const void *a, const void *b)
{
    return COMPARE(((const image_procedure *)a)->entry_rva,
                   ((const image_procedure *)b)->entry_rva);
}

/* If `entry_rva` is a zone's, returns what its code_rva names. */
static uint32_t leave_zone(const image_file *image, uint32_t entry_rva)
{
    image_procedure key = {.entry_rva = entry_rva};
    const image_procedure *zone = ARRAY_FIND(&image->zones, &key, compare_entries);

    return zone ? zone->code_rva : entry_rva;
}

/* Gives the sites within zones to their functions, and drops those in skipped functions. */
static void look_through_zones(image_file *image)
{
    size_t kept = 0;

    for (size_t i = 0; i < image->zones.count; i++)
        image->zones.items[i].code_rva = leave_zone(image, image->zones.items[i].code_rva);
    for (size_t i = 0; i < image->sites.count; i++) {
        image_site site = image->sites.items[i];
        uint32_t owner = leave_zone(image, site.procedure_rva);

        if (owner != 0 || site.procedure_rva == 0)
            image->sites.items[kept++] = (image_site){site.rva, owner, site.type};
    }
    image->sites.count = kept;
}

static int compare_ids(const void *a, const void *b)
{
    int order =
        COMPARE(((const image_procedure *)a)->stable_id, ((const image_procedure *)b)->stable_id);

    return order ? order : compare_procedures(a, b);
}

/* As the import does. Leaves the procedures in no useful order. */
static void tell_namesakes_apart(image_file *image)
{
    uint64_t id = 0;
    uint32_t number = 0;

    ARRAY_SORT(&image->procedures, compare_ids);
    for (size_t i = 0; i < image->procedures.count; i++) {
        image_procedure *procedure = &image->procedures.items[i];

        if (procedure->skipped || !(procedure->flags & NXP_PROCEDURE_LOCAL))
            continue;
        number = procedure->stable_id == id ? number : 0;
        id = procedure->stable_id;
        procedure->stable_id = nxp_namesake_id(id, number++, procedure->source_file);
    }
}

/* The procedures are still in the table's order, which is the order of the sorted sites' owners. */
static bool assign_sites(image_file *image, error_info *error)
{
    size_t next = 0;

    look_through_zones(image);
    ARRAY_SORT(&image->sites, compare_sites);
    for (size_t i = 0; i < image->procedures.count; i++) {
        image_procedure *procedure = &image->procedures.items[i];

        for (; !procedure->skipped && next < image->sites.count &&
               image->sites.items[next].procedure_rva == procedure->entry_rva;
             next++)
            if (procedure->site_count++ == 0)
                procedure->sites = &image->sites.items[next];
    }
    if (next < image->sites.count)
        return damaged(error, image->sites.items[next].procedure_rva,
                       "owns a site but is not an instrumented procedure");
    tell_namesakes_apart(image);
    ARRAY_SORT(&image->procedures, compare_procedures);
    return true;
}

static bool read_table(image_file *image, error_info *error)
{
    const pe_image *pe = &image->pe;
    const pe_section *section = pe_section_named(pe, NXP_IMAGE_SECTION);
    byte_cursor table = section ? section->bytes : cursor_make(NULL, 0);
    byte_cursor origin = pe_section_bytes(pe, NXP_HOOKED_SECTION);
    pe_codeview codeview;

    image->original_hash = cursor_u64(&origin);
    image->original_path = cursor_string(&origin);
    pe_debug_codeview(pe, &codeview);
    image->has_table = section != NULL;
    image->build_id =
        nxp_build_id(pe->time_date_stamp, pe->size_of_image, codeview.guid, table.data, table.size);
    return !section || (read_entries(section, image, error) && assign_sites(image, error));
}

bool image_parse(const char *name, const void *bytes, size_t size, image_file *image,
                 error_info *error)
{
    error_info cause = {0};

    if (pe_parse(bytes, size, &image->pe, &cause) && read_table(image, &cause))
        return true;
    error_set(error, "%s %s", name, cause.message);
    return error_hint(error, "%s", cause.hint);
}

bool image_open(const char *path, image_file *image, error_info *error)
{
    file_info info;

    if (!file_stat(path, &info, error))
        return false;
    if (!info.is_regular || info.size > UINT32_MAX)
        return error_set(error, "%s is not a Windows image: it is %s", path,
                         info.is_folder    ? "a folder"
                         : info.is_regular ? "over 4 GiB"
                                           : "not a file");
    return file_read(path, &image->contents, error) &&
           image_parse(path, image->contents.data, image->contents.size, image, error);
}

void image_close(image_file *image)
{
    ARRAY_FREE(&image->sites);
    ARRAY_FREE(&image->procedures);
    ARRAY_FREE(&image->zones);
    pe_close(&image->pe);
    buffer_free(&image->contents);
    *image = (image_file){0};
}

const image_site *image_site_at(const image_procedure *procedure, uint32_t rva)
{
    image_site key = {.rva = rva, .procedure_rva = procedure->entry_rva};

    if (!procedure->site_count)
        return NULL;
    return bsearch(&key, procedure->sites, procedure->site_count, sizeof key, compare_sites);
}

image_reason image_reason_of(const image_procedure *procedure)
{
    static const image_reason reasons[] = {
        [NXP_SKIP_NONE] = {"unknown", "for a reason that this build does not know"},
        [NXP_SKIP_NAKED] = {"naked", "naked"},
        [NXP_SKIP_OPTED_OUT] = {"opted_out", "opted out in the source"},
        [NXP_SKIP_FILTERED] = {"filtered", "filtered out by a rule"},
        [NXP_SKIP_TOO_SMALL] = {"too_small", "below -profile-min-size"},
        [NXP_SKIP_UNSUPPORTED] = {"unsupported", "unsupported kind of function"},
        [NXP_SKIP_NO_ROOM_AT_ENTRY] = {"no_room_at_entry", "no room for a jump at its entry"},
        [NXP_SKIP_NO_ROOM_AT_EXIT] = {"no_room_at_exit", "no room for a jump at an exit"},
        [NXP_SKIP_UNCLEAR_CODE] = {"unclear_code", "its code or unwind data does not decode"},
        [NXP_SKIP_UNCLEAR_JUMP] = {"unclear_jump", "a computed jump with unknown targets"},
        [NXP_SKIP_SHARED_CODE] = {"shared_code", "shares code with another function"},
        [NXP_SKIP_OWN_CONVENTION] = {"own_convention", "not called as the ABI says"},
        [NXP_SKIP_NO_UNWIND_DATA] = {"no_unwind_data", "no unwind data for its frame"},
    };

    return reasons[procedure->skip_reason < COUNT_OF(reasons) ? procedure->skip_reason : 0];
}

const char *image_site_name(nxp_entry_type type)
{
    static const char *const names[] = {
        [NXP_ENTRY_ENTER] = "entry",
        [NXP_ENTRY_EXIT] = "exit",
        [NXP_ENTRY_RESUME] = "resume",
        [NXP_ENTRY_SUSPEND] = "fiber",
        [NXP_ENTRY_FLUSH] = "flush",
        [NXP_ENTRY_WAKE] = "wake",
        [NXP_ENTRY_ZONE_ENTER] = "zone entry",
        [NXP_ENTRY_ZONE_EXIT] = "zone exit",
        [NXP_ENTRY_ZONE_UNWIND] = "zone unwind",
    };

    return names[type];
}
