/* Gives addresses their symbols and lines, from the images that match the recording.
 *
 * Each build is read once, however many processes loaded it. What it gave is kept when the image is
 * later rebuilt or removed. The system's own DLLs are looked for only in the folders of `-symbols`:
 * their exports, which the sampler recorded, are the names that users know. */
#include "ingest/samples/join.h"

#include "image/demangle.h"
#include "image/host_path.h"
#include "image/owner.h"
#include "image/search.h"
#include "image/symbolizer.h"
#include "ingest/store/traces.h"
#include "support/path.h"
#include "support/utf8.h"

#include "unread_images.sql.h"

#include <string.h>

/* The loads of one build in one run, given ?1 to ?3. */
#define BUILD_MODULES                                                                              \
    "SELECT m.id FROM nxp_sample_module m CROSS JOIN nxp_sample_file f ON f.id = m.file_id"        \
    " WHERE f.run_id = ?1 AND m.build_id_hex = ?2 AND m.name = ?3"
#define BUILD_ADDRESSES                                                                            \
    " FROM nxp_sample_module m CROSS JOIN nxp_sample_address a"                                    \
    " ON a.file_id = m.file_id AND a.module_id = m.id WHERE m.id IN (" BUILD_MODULES ")"
#define BUILD_VALUES(build) SQL_INT((build)->run_id), SQL_TEXT((build)->id), SQL_TEXT((build)->name)

typedef struct {
    int64_t id;
    code_owner owner;
    size_t place, entry; /* indexes of its own place, and that of its function's first byte */
    bool is_named;       /* by an earlier import, or by its recording */
} image_address;

typedef struct {
    trace_store *store;
    int64_t run_id;
    const char *id, *name, *recorded_path, *sample_path;
    bool is_system, is_unread;
    string_list nearby; /* the folders of the sample file and its recording, and the current one */
    char *path;
    image_file image;
    image_names names;
    ARRAY_OF(image_address) addresses; /* ascending */
    source_places places;
} image_build;

static size_t add_place(image_build *build, uint32_t rva)
{
    ARRAY_PUSH(&build->places)->rva = rva;
    return build->places.count - 1;
}

/* Neighbours share their places, so that the symbolizer is not asked the same again. */
static void add_address(image_build *build, image_address address, uint32_t rva)
{
    const image_address *previous =
        build->addresses.count ? &build->addresses.items[build->addresses.count - 1] : NULL;

    address.place = previous && build->places.items[previous->place].rva == rva
                        ? previous->place
                        : add_place(build, rva);
    address.entry = previous && previous->owner.function_rva == address.owner.function_rva
                        ? previous->entry
                        : add_place(build, address.owner.function_rva);
    *ARRAY_PUSH(&build->addresses) = address;
}

static void load_addresses(image_build *build)
{
    code_owner owner = {0};

    FOR_EACH_ROW (row, build->store,
                  "SELECT a.id, a.rva, a.symbol_id NOT NULL" BUILD_ADDRESSES " ORDER BY a.rva",
                  SQL_VALUES(BUILD_VALUES(build))) {
        uint32_t rva = (uint32_t)sqlite3_column_int64(row, 1);

        if (rva >= owner.end_rva && !owner_find(&build->image, &build->names, rva, &owner))
            owner = (code_owner){rva, rva + 1, rva, NULL};
        add_address(build,
                    (image_address){sqlite3_column_int64(row, 0), owner,
                                    .is_named = sqlite3_column_int(row, 2)},
                    rva);
    }
}

/* Sets the entry's `function` for each address that has debug information and no symbol. */
static bool name_functions(image_build *build, const debug_file *debug, error_info *error)
{
    source_places named = {0};
    ARRAY_OF(source_place *) entries = {0};

    /* A PDB has given its plain names already. */
    if (debug->kind == DEBUG_PDB && !pe_section_named(&build->image.pe, ".debug_info"))
        return true;
    for (size_t i = 0; i < build->addresses.count; i++) {
        const image_address *address = &build->addresses.items[i];
        source_place *entry = &build->places.items[address->entry];

        if (i && address->entry == address[-1].entry)
            continue;
        free(entry->function);
        entry->function = NULL;
        if (entry->file && !address->owner.name) {
            *ARRAY_PUSH(&entries) = entry;
            ARRAY_PUSH(&named)->rva = entry->rva;
        }
    }

    bool ok = !named.count || symbolizer_name(&build->image, build->path, debug, &named, error);

    for (size_t i = 0; ok && i < entries.count; i++) {
        entries.items[i]->function = named.items[i].function;
        named.items[i].function = NULL;
    }
    ARRAY_FREE(&entries);
    source_places_free(&named);
    return ok;
}

static void store_sources(image_build *build, const debug_file *debug)
{
    string_list files = {0};

    for (size_t i = 0; i < build->places.count; i++) {
        const source_place *place = &build->places.items[i];

        if (place->file)
            strings_add(&files, place->file);
        if (place->file && strcmp(place->file, place->outer_file) != 0)
            strings_add(&files, place->outer_file);
    }
    sources_store(build->store, build->id, &files, build->path, debug);
    strings_free(&files);
}

/* Returns the module's lines_status, and unless that is "found" sets the note. */
static const char *find_lines(image_build *build, const string_list *given, char **note)
{
    string_list folders = {0};

    strings_add_all(&folders, given);
    strings_add_all(&folders, &build->nearby);

    debug_file debug = debug_file_find(&build->image.pe, build->path, &folders);
    error_info failure = {0};
    const char *status = "none";

    if (debug.kind == DEBUG_MISSING) {
        status = "missing";
        *note = text_format("cannot find %s, the debug information of %s; put it beside the image",
                            debug.path, build->name);
    } else if (debug.kind == DEBUG_MISMATCH) {
        status = "mismatch";
        *note =
            text_format("%s does not match %s: it is from another build", debug.path, build->path);
    } else if (debug.kind == DEBUG_UNREADABLE) {
        status = "unreadable";
        *note = text_format("%s, the debug information of %s, is damaged or unreadable", debug.path,
                            build->name);
    } else if (debug.kind != DEBUG_NONE &&
               !(symbolizer_resolve(&build->image, build->path, &debug, &build->places, &failure) &&
                 name_functions(build, &debug, &failure))) {
        for (size_t i = 0; i < build->places.count; i++) {
            source_place_free(&build->places.items[i]);
            build->places.items[i] = (source_place){0};
        }
        status = *failure.hint ? "failed" : "unreadable";
        *note = *failure.hint ? text_format("%s; %s", failure.message, failure.hint)
                              : text_format("%s is damaged or unreadable: %s",
                                            debug.path ? debug.path : build->path, failure.message);
    }
    for (size_t i = 0; !*note && i < build->places.count; i++)
        if (build->places.items[i].file)
            status = "found";
    if (strcmp(status, "none") == 0)
        *note = text_format("%s has no debug information; " SYMBOLIZER_DEBUG_FLAGS, build->name);
    store_sources(build, &debug);
    debug_file_free(&debug);
    strings_free(&folders);
    return status;
}

/* `entry` is what the debug information says of the function's first byte. */
static int64_t store_symbol(image_build *build, const code_owner *owner, const source_place *entry)
{
    const image_procedure *procedure = owner->name ? owner->name->procedure : NULL;
    const image_procedure *traced = procedure && !procedure->skipped ? procedure : NULL;
    char *raw = owner->name ? names_symbol(owner->name) : NULL;
    const char *symbol = raw ? raw : entry->function;
    char *texts[] = {procedure ? utf8_repaired(procedure->name, UTF8_WHOLE)
                     : symbol  ? demangle_symbol(symbol)
                               : NULL,
                     utf8_repaired(raw, UTF8_WHOLE),
                     utf8_repaired(traced ? traced->unit : NULL, UTF8_WHOLE),
                     utf8_repaired(traced ? traced->source_file : entry->outer_file, UTF8_WHOLE)};
    int64_t id = store_insert(
        build->store,
        "INSERT INTO nxp_sample_symbol (rva, name, linkage_name, unit_name, source_file,"
        " source_line, stable_id_hex) VALUES (?1, ?2, ?3, ?4, ?5, ?6,"
        " CASE WHEN ?7 NOT NULL THEN printf('%016X', ?7) END)",
        SQL_VALUES(SQL_INT(owner->function_rva), SQL_TEXT(texts[0]), SQL_TEXT(texts[1]),
                   SQL_TEXT(texts[2]), SQL_TEXT(texts[3]),
                   SQL_INT(traced ? traced->line : entry->outer_line),
                   traced ? SQL_INT(traced->stable_id) : SQL_NULL));

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    free(raw);
    return id;
}

/* Without lines, an address keeps what it has: the debug file may have gone since. */
static void store_addresses(image_build *build, bool has_lines)
{
    const image_address *previous = NULL;
    int64_t symbol_id = 0;

    if (has_lines)
        store_run(build->store,
                  "DELETE FROM nxp_sample_symbol WHERE id IN (SELECT a.symbol_id" BUILD_ADDRESSES
                  ")",
                  SQL_VALUES(BUILD_VALUES(build)));
    for (size_t i = 0; i < build->addresses.count; i++) {
        const image_address *address = &build->addresses.items[i];
        const source_place *place = &build->places.items[address->place];

        if (address->is_named && !has_lines)
            continue;
        if (!previous || address->owner.function_rva != previous->owner.function_rva)
            symbol_id = store_symbol(build, &address->owner, &build->places.items[address->entry]);
        previous = address;
        store_run(build->store,
                  "UPDATE nxp_sample_address SET symbol_id = ?, is_part = ? WHERE id = ?",
                  SQL_VALUES(SQL_INT(symbol_id),
                             SQL_INT(address->owner.start_rva != address->owner.function_rva),
                             SQL_INT(address->id)));
        if (place->file)
            store_run(build->store,
                      "UPDATE nxp_sample_address SET source_file = ?, source_line = ?,"
                      " inlined_name = ?, outer_file = ?, outer_line = ? WHERE id = ?",
                      SQL_VALUES(SQL_TEXT(place->file), SQL_INT(place->line),
                                 SQL_TEXT(place->inlined_name), SQL_TEXT(place->outer_file),
                                 SQL_INT(place->outer_line), SQL_INT(address->id)));
    }
}

static search_status find_image(image_build *build, const string_list *folders)
{
    string_list places = {0}, stores = {0};

    search_add_image_places(&places, folders, build->recorded_path);
    if (!build->is_system) {
        strings_add_owned(&places, host_path_of(build->recorded_path));
        strings_add_owned(&build->nearby, path_folder(build->sample_path));
        if (store_repeat_number(build->sample_path))
            strings_add_owned(&build->nearby, path_folder(build->nearby.items[0]));
        strings_add(&build->nearby, ".");
        search_add_places(&places, &build->nearby, build->recorded_path);
        search_add_symbol_path(&stores);
        search_add_image_places(&places, &stores, build->recorded_path);
    }

    search_status status =
        search_image(&places, strtoull(build->id, NULL, 16), &build->image, &build->path);

    strings_free(&stores);
    strings_free(&places);
    return status;
}

static bool read_build(image_build *build, const string_list *folders)
{
    static const char *const statuses[] = {
        [SEARCH_FOUND] = "found", [SEARCH_MISSING] = "missing", [SEARCH_MISMATCH] = "mismatch"};
    search_status status = find_image(build, folders);
    const char *lines_status = NULL;
    char *note = NULL;
    bool changed = false;

    if (status == SEARCH_FOUND) {
        names_collect(&build->image, &build->names);
        load_addresses(build);
        lines_status = find_lines(build, folders, &note);
        changed = build->is_unread || !note;
        if (changed)
            store_addresses(build, !note);
    } else if (status == SEARCH_MISMATCH) {
        note = text_format("%s is not the build that was recorded", build->path);
    } else {
        note = text_format("cannot find %s", build->recorded_path);
    }

    char *stored_path = utf8_repaired(build->path, UTF8_WHOLE),
         *stored_note = utf8_repaired(note, UTF8_WHOLE);

    /* A load whose addresses all have their symbols has lost nothing with its image. */
    if (status == SEARCH_FOUND || !build->is_system)
        store_run(
            build->store,
            "UPDATE nxp_sample_module SET image_status = ?4, found_path = ?5,"
            " lines_status = ?6, lines_note = ?7 WHERE id IN (" BUILD_MODULES ")"
            " AND EXISTS (SELECT 1 FROM nxp_sample_address a"
            " WHERE a.file_id = nxp_sample_module.file_id"
            " AND a.module_id = nxp_sample_module.id AND (?4 = 'found' OR symbol_id IS NULL))",
            SQL_VALUES(BUILD_VALUES(build), SQL_TEXT(statuses[status]), SQL_TEXT(stored_path),
                       SQL_TEXT(lines_status), SQL_TEXT(stored_note)));
    free(stored_note);
    free(stored_path);
    free(note);
    return changed;
}

static void free_build(image_build *build)
{
    source_places_free(&build->places);
    ARRAY_FREE(&build->addresses);
    ARRAY_FREE(&build->names);
    image_close(&build->image);
    strings_free(&build->nearby);
    free(build->path);
}

bool join_images(trace_store *store, int64_t run_id, const string_list *symbol_folders)
{
    const string_list none = {0}, *folders = symbol_folders ? symbol_folders : &none;
    bool changed = false;

    FOR_EACH_ROW (row, store, unread_images_sql,
                  SQL_VALUES(SQL_INT(run_id), SQL_INT(folders->count > 0))) {
        image_build build = {store,
                             run_id,
                             .id = column_text(row, 0),
                             .name = column_text(row, 1),
                             .is_system = sqlite3_column_int(row, 2),
                             .recorded_path = column_text(row, 3),
                             .sample_path = column_text(row, 4),
                             .is_unread = sqlite3_column_int(row, 5)};

        /* It changes only the rows of this build, which the query has left behind. */
        changed |= !store->failed && read_build(&build, folders);
        free_build(&build);
    }
    return changed;
}
