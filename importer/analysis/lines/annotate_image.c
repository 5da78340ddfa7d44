/* Refuses every image and debug file but the recorded one, and says which was wrong. */
#include "analysis/lines/annotate_image.h"

#include "image/host_path.h"
#include "image/search.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <inttypes.h>

typedef struct {
    const loaded_run *run;
    const profile_procedure *subject;
    string_list build_ids, recorded_paths, found_paths; /* of the modules that hold it */
    annotated_image *image;
} image_hunt;

/* `query` gives a build's id, its recorded path, and where an import found it. */
static void add_builds(image_hunt *hunt, run_query query)
{
    while (query_next(&query)) {
        const char *build_id = query_text(&query);

        if (!strings_contain(&hunt->build_ids, build_id))
            strings_add(&hunt->build_ids, build_id);
        strings_add(&hunt->recorded_paths, query_text(&query));
        strings_add(&hunt->found_paths, query_text(&query));
    }
}

static bool load_builds(image_hunt *hunt, heat_span heat, error_info *error)
{
    const run_input *input = &hunt->run->input;
    run_query query =
        query_start(input, "SELECT DISTINCT build_id_hex, image_path, NULL FROM v_nxp_procedures "
                           "WHERE run_id = :run AND stable_id_hex = :id AND name = :name "
                           "AND linkage_name IS NOT NULL AND image_path IS NOT NULL");

    query_bind_text(&query, ":id", hunt->subject->stable_id);
    query_bind_text(&query, ":name", hunt->subject->name);
    add_builds(hunt, query);
    for (size_t i = 0; i < heat.count; i++) {
        if (i && heat.items[i].build_id == heat.items[i - 1].build_id)
            continue;
        query =
            query_start(input, "SELECT DISTINCT build_id_hex, image_path, found_path "
                               "FROM nxp_sample_module m JOIN nxp_sample_file f "
                               "ON f.id = m.file_id "
                               "WHERE run_id = :run AND build_id_hex = printf('%016X', :build)");
        query_bind_integer(&query, ":build", (int64_t)heat.items[i].build_id);
        add_builds(hunt, query);
    }
    if (hunt->recorded_paths.count)
        return true;
    error_set(error, "the %s do not say which image holds %s",
              *hunt->subject->stable_id ? "traces" : "samples", hunt->subject->label);
    error_hint(error, "%s cannot be annotated; try `nxprof callers`",
               *hunt->subject->stable_id ? "format 2 traces" : "code outside all images");
    return false;
}

static bool try_image(image_hunt *hunt, const char *path, error_info *error)
{
    image_file *file = &hunt->image->file;

    image_close(file);
    if (!image_open(path, file, error))
        return false;
    for (size_t i = 0; i < hunt->build_ids.count; i++) {
        if (strtoull(hunt->build_ids.items[i], NULL, 16) == file->build_id) {
            hunt->image->path = kept_copy(path);
            return true;
        }
    }
    if (file->has_table || !*hunt->subject->stable_id)
        error_set(error,
                  "%s is not the build that was traced: its build id is %016" PRIx64 ", not %s",
                  path, file->build_id, hunt->build_ids.items[0]);
    else
        error_set(error, "%s is not the build that was traced: it is not instrumented", path);
    return error_hint(error, "record again, or give the traced build with --image");
}

/* Looks where it ran, where an import found it, in `folders`, beside the input, and here. */
static bool find_image(image_hunt *hunt, const string_list *folders, error_info *error)
{
    const char *input = hunt->run->input.path;
    string_list places = {0}, nearby = {0};
    error_info later;
    bool found = false, seen = false;

    strings_add_all(&nearby, folders);
    search_add_symbol_path(&nearby);
    strings_add_owned(&nearby, file_is_folder(input) ? text_copy(input) : path_folder(input));
    strings_add(&nearby, "");
    for (size_t i = 0; i < hunt->recorded_paths.count; i++) {
        strings_add_owned(&places, host_path_of(hunt->recorded_paths.items[i]));
        strings_add(&places, hunt->found_paths.items[i]);
        search_add_image_places(&places, &nearby, hunt->recorded_paths.items[i]);
    }
    for (size_t i = 0; i < places.count && !found; i++) {
        if (*places.items[i] && file_exists(places.items[i]) && !file_is_folder(places.items[i])) {
            found = try_image(hunt, places.items[i], seen ? &later : error);
            seen = true;
        }
    }
    if (!seen) {
        error_set(error, "cannot find %s, which holds %s", hunt->recorded_paths.items[0],
                  hunt->subject->label);
        error_hint(error, "give its place with --image");
    }
    strings_free(&nearby);
    strings_free(&places);
    return found;
}

static bool find_procedure(annotated_image *image, const profile_procedure *subject,
                           error_info *error)
{
    uint64_t stable_id = strtoull(subject->stable_id, NULL, 16);

    for (size_t i = 0; i < image->file.procedures.count && !image->procedure; i++) {
        const image_procedure *procedure = &image->file.procedures.items[i];

        if (*subject->stable_id && procedure->stable_id == stable_id && !procedure->skipped)
            image->procedure = procedure;
    }
    return image->procedure || !*subject->stable_id ||
           error_set(error, "%s does not hold %s", image->path, subject->label);
}

static heat_span heat_in_build(heat_span heat, uint64_t build_id)
{
    while (heat.count && heat.items[heat.count - 1].build_id != build_id)
        heat.count--;
    for (; heat.count && heat.items->build_id != build_id; heat.count--)
        heat.items++;
    return heat;
}

static bool add_lines(annotated_image *image, error_info *error)
{
    source_places places = {0};

    if (heat_first_placed(image->heat))
        return true;
    if (image->heat.count && image->debug.kind == DEBUG_MISMATCH) {
        error_set(error, "%s does not match %s: it is from another build", image->debug.path,
                  image->path);
        return error_hint(error, "give the folder of the right one with --symbols, or remove this "
                                 "one to see the heat of instructions alone");
    }
    for (size_t i = 0; image->debug.kind >= DEBUG_INSIDE && i < image->heat.count; i++)
        ARRAY_PUSH(&places)->rva = image->heat.items[i].place.rva;
    /* If this fails, the listing says why there are no lines. */
    if (places.count &&
        symbolizer_resolve(&image->file, image->path, &image->debug, &places, IGNORE_ERROR)) {
        for (size_t i = 0; i < places.count; i++)
            image->heat.items[i].place = places.items[i];
        places.count = 0;
    }
    source_places_free(&places);
    return true;
}

bool annotated_image_open(loaded_run *run, const profile_procedure *subject, heat_span heat,
                          const char *given, const string_list *folders, annotated_image *image,
                          error_info *error)
{
    image_hunt hunt = {run, subject, .image = image};
    bool ok = load_builds(&hunt, heat, error) &&
              (given ? try_image(&hunt, given, error) : find_image(&hunt, folders, error)) &&
              find_procedure(image, subject, error);

    if (ok) {
        image->builds = hunt.build_ids.count;
        image->heat = heat_in_build(heat, image->file.build_id);
        image->debug = debug_file_find(&image->file.pe, image->path, folders);
        ok = add_lines(image, error);
    } else if (!given && !image->path && hunt.build_ids.count && heat_first_placed(heat)) {
        image->builds = hunt.build_ids.count;
        image->heat = heat_in_build(heat, heat_first_placed(heat)->build_id);
        image->no_code = kept_copy(error->message);
        *error = (error_info){0};
        ok = true;
    }
    strings_free(&hunt.found_paths);
    strings_free(&hunt.recorded_paths);
    strings_free(&hunt.build_ids);
    return ok;
}

void annotated_image_close(annotated_image *image)
{
    debug_file_free(&image->debug);
    image_close(&image->file);
}
