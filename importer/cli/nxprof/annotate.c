/* nxprof annotate: one procedure's source and machine code, from the very build that was traced. */
#include "analysis/lookup.h"
#include "analysis/run.h"
#include "cli/host/win64.h"
#include "cli/nxprof/commands.h"
#include "cli/nxprof/disassembly.h"
#include "cli/nxprof/source.h"
#include "output/text/style.h"
#include "output/text/units.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/options.h"
#include "support/path.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *image_option, *source_option;
    loaded_run run;
    const profile_procedure *subject;
    string_list build_ids, recorded_paths; /* of the modules that hold it */
    char *image_path;
    image_file image;
} annotation;

static bool load_builds(annotation *work, error_info *error)
{
    run_query query = query_start(&work->run.input,
                                  "SELECT DISTINCT build_id_hex, image_path FROM v_nxp_procedures "
                                  "WHERE run_id = :run AND stable_id_hex = :id AND name = :name "
                                  "AND linkage_name IS NOT NULL AND image_path IS NOT NULL");

    query_bind_text(&query, ":id", work->subject->stable_id);
    query_bind_text(&query, ":name", work->subject->name);
    while (query_next(&query)) {
        const char *build_id = query_text(&query);

        if (!strings_contain(&work->build_ids, build_id))
            strings_add(&work->build_ids, build_id);
        strings_add(&work->recorded_paths, query_text(&query));
    }
    if (!query_finish(&query, error))
        return false;
    if (work->build_ids.count)
        return true;
    error_set(error, "the traces do not say which image holds %s", work->subject->label);
    return error_hint(error, "format 2 traces cannot be annotated; try `nxprof callers`");
}

static bool try_image(annotation *work, const char *path, error_info *error)
{
    image_close(&work->image);
    if (!image_open(path, &work->image, error))
        return false;
    for (size_t i = 0; work->image.has_table && i < work->build_ids.count; i++) {
        if (strtoull(work->build_ids.items[i], NULL, 16) == work->image.build_id) {
            work->image_path = text_copy(path);
            return true;
        }
    }
    if (work->image.has_table)
        error_set(error,
                  "%s is not the build that was traced: its build id is %016" PRIx64 ", not %s",
                  path, work->image.build_id, work->build_ids.items[0]);
    else
        error_set(error, "%s is not the build that was traced: it is not instrumented", path);
    return error_hint(error, "record again, or give the traced build with --image");
}

/* Looks where it ran, then beside the input, then in the current folder. */
static bool find_image(annotation *work, error_info *error)
{
    const char *input = work->run.input.path;
    char *beside = file_is_folder(input) ? text_copy(input) : path_folder(input);
    string_list places = {0};
    error_info later;
    bool found = false, seen = false;

    for (size_t i = 0; i < work->recorded_paths.count; i++) {
        const char *recorded = work->recorded_paths.items[i];

        strings_add_owned(&places, win64_host_path(recorded));
        strings_add_owned(&places, path_join(beside, path_name(recorded)));
        strings_add(&places, path_name(recorded));
    }
    for (size_t i = 0; i < places.count && !found; i++) {
        if (file_exists(places.items[i])) {
            found = try_image(work, places.items[i], seen ? &later : error);
            seen = true;
        }
    }
    if (!seen) {
        error_set(error, "cannot find %s, which holds %s", work->recorded_paths.items[0],
                  work->subject->label);
        error_hint(error, "give its place with --image");
    }
    strings_free(&places);
    free(beside);
    return found;
}

static void print_heading(const annotation *work)
{
    const profile_procedure *subject = work->subject;

    style_printf(STYLE_BOLD, "%s", subject->label);
    printf(": %s", format_counted(subject->calls, "call").text);
    if (subject->calls > subject->untimed_calls)
        printf(", %s self, %s inclusive", format_seconds(subject->self_seconds).text,
               format_seconds(subject->inclusive_seconds).text);
    if (subject->untimed_calls)
        printf(", %s untimed", format_count(subject->untimed_calls).text);
    if (subject->open_frames)
        printf(", %s still open", format_count(subject->open_frames).text);
    putchar('\n');
}

static void print_title(const char *title)
{
    putchar('\n');
    style_printf(STYLE_CYAN, "%s", title);
    putchar('\n');
}

static bool is_newer(const char *path, const char *other)
{
    file_info first, second;
    error_info ignored;

    return file_stat(path, &first, &ignored) && file_stat(other, &second, &ignored) &&
           first.modified_ns > second.modified_ns;
}

/* The machine code is worth showing without the source, so only --source can make this fail. */
static bool print_source(annotation *work, const image_procedure *procedure, error_info *error)
{
    const char *given = work->source_option;
    char *image_folder = path_folder(work->image_path);
    const char *const roots[] = {given ? given : ".", image_folder, NULL};
    char *path = given && !file_is_folder(given) ? text_copy(given)
                                                 : source_find(procedure->source_file, roots);
    bool shown = false;

    if (!procedure->line) {
        error_set(error, "the compiler recorded no line for it");
    } else if (!path) {
        error_set(error, "cannot find %s; --source gives its place", procedure->source_file);
    } else {
        print_title(path);
        shown = source_print(path, procedure->line, error);
    }
    if (!shown)
        health_add_note(&work->run.health, "no_source", true, "no source is shown: %s",
                        error->message);
    else if (is_newer(path, work->image_path))
        health_add_note(&work->run.health, "newer_source", true,
                        "%s is newer than the image, so its lines may not match", path);
    free(path);
    free(image_folder);
    return shown || !given;
}

static bool load_callees(const annotation *work, edge_list *edges, error_info *error)
{
    size_t kept = 0;

    if (!edges_load(&work->run.input, &work->run.profile, edges, error))
        return false;
    for (size_t i = 0; i < edges->count; i++)
        if (edges->items[i].caller == work->subject)
            edges->items[kept++] = edges->items[i];
    edges->count = kept;
    return true;
}

static const image_procedure *find_in_image(const annotation *work)
{
    uint64_t stable_id = strtoull(work->subject->stable_id, NULL, 16);

    for (size_t i = 0; i < work->image.procedures.count; i++) {
        const image_procedure *procedure = &work->image.procedures.items[i];

        if (procedure->stable_id == stable_id && !procedure->skipped)
            return procedure;
    }
    return NULL;
}

static bool print_annotation(annotation *work, error_info *error)
{
    const image_procedure *procedure = find_in_image(work);
    edge_list callees = {0};

    if (!procedure)
        return error_set(error, "%s does not hold %s", work->image_path, work->subject->label);
    if (work->build_ids.count > 1)
        health_add_note(&work->run.health, "several_builds", true,
                        "%zu images in this run hold %s, and its figures cover them all",
                        work->build_ids.count, work->subject->label);
    print_heading(work);

    bool ok = load_callees(work, &callees, error) && print_source(work, procedure, error);
    if (ok) {
        print_title(work->image_path);
        ok = disassembly_print(&work->image, procedure, &callees, error);
        health_print(&work->run.health, NULL);
    }
    ARRAY_FREE(&callees);
    return ok;
}

bool command_annotate(int argc, char **argv, error_info *error)
{
    input_request request = {0};
    annotation work = {0};
    const option_spec options[] = {
        INPUT_RUN_OPTION(&request),
        {"image", "FILE", "the .exe or .dll, if it has moved", .text = &work.image_option},
        {"source", "PATH", "the source file or its tree, if it has moved",
         .text = &work.source_option},
        {0}};
    const command_spec command = {
        .name = "nxprof annotate",
        .operands = "INPUT NAME",
        .summary = "Shows a procedure's source and machine code, with the calls and the time that\n"
                   "were measured for each callee.",
        .example = "nxprof annotate nxprof-traces/app-1 parse_line",
        .options = options,
        .min_operands = 2,
        .max_operands = 2};
    string_list operands = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error);

    if (ok) {
        request.path = operands.items[0];
        ok = run_load(&request, &work.run, error) &&
             lookup_procedure(&work.run.profile, operands.items[1], &work.subject, error) &&
             load_builds(&work, error) &&
             (work.image_option ? try_image(&work, work.image_option, error)
                                : find_image(&work, error)) &&
             print_annotation(&work, error);
    }
    image_close(&work.image);
    free(work.image_path);
    strings_free(&work.recorded_paths);
    strings_free(&work.build_ids);
    run_close(&work.run);
    strings_free(&operands);
    return ok;
}
