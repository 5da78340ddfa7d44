/* Lays a procedure's heat over its source. Inlined code counts at the line that called it, and is
 * listed again by its own lines. */
#include "analysis/lines/lines.h"

#include "image/source_file.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const run_input *input;
    const lines_request *request;
    source_listing *listing;
    const char *file; /* as it was recorded */
    int64_t first_line;
    const char *image_path, *note;
    uint64_t build_id; /* 0 without heat */
    int64_t imported_ns;
} lister;

typedef struct {
    const source_text *text; /* NULL if there is none to show */
    const char *doubt;       /* why it may not be the text that was built, or NULL */
    bool is_likely;          /* though there is a doubt */
} found_source;

/* The table and the debug information can spell one folder in two ways. */
static bool is_same_file(const char *a, const char *b)
{
    return text_equal_nocase(path_name(a), path_name(b));
}

/* The debug information has the full path, where the table can have a relative one. */
static void choose_file(lister *work, heat_span heat)
{
    const profile_procedure *procedure = work->request->procedure;

    work->file = procedure->source_file;
    work->first_line = procedure->source_line;
    FOR_EACH (const heat_point, point, &heat) {
        const source_place *place = &point->place;

        if (!place->outer_file || (*work->file && !is_same_file(work->file, place->outer_file)))
            continue;
        work->file = place->outer_file;
        if (!procedure->source_line && place->outer_line &&
            (!work->first_line || place->outer_line < work->first_line))
            work->first_line = place->outer_line;
    }
}

static void load_image(lister *work, heat_span heat)
{
    run_query query = query_start(
        work->input, "SELECT CASE image_status WHEN 'found' THEN found_path END, lines_note,"
                     " (SELECT strftime('%s', imported_at) + 1 FROM nxp_run WHERE id = :run), name"
                     " FROM nxp_sample_module WHERE build_id_hex = printf('%016X', :build)"
                     " AND file_id IN (SELECT id FROM nxp_sample_file WHERE run_id = :run)"
                     " ORDER BY image_status IS NULL LIMIT 1");

    work->build_id = heat.count ? heat.items[0].build_id : 0;
    query_bind_integer(&query, ":build", (int64_t)work->build_id);
    if (heat.count && query_next(&query)) {
        work->image_path = kept_copy(query_text(&query));

        const char *note = query_text(&query);

        work->imported_ns = (int64_t)((uint64_t)query_integer(&query) * 1000000000);
        if (*note)
            work->note = kept_copy(note);
        else if (!*work->image_path)
            work->note = kept_format("%s is one of the system's libraries", query_text(&query));
    }
    query_close(&query);
}

static const char *image_of(const lister *work)
{
    if (work->request->image_path)
        return work->request->image_path;
    return work->image_path && *work->image_path ? work->image_path : NULL;
}

/* Returns false if the import never considered the file. */
static bool load_digests(lister *work, const char *recorded, string_list *digests,
                         bool *are_checksums)
{
    run_query query =
        query_start(work->input, "SELECT digest_hex, is_checksum FROM nxp_source_digest"
                                 " WHERE build_id_hex = printf('%016X', :build)"
                                 " AND source_file = :file");
    bool is_listed = false;

    query_bind_integer(&query, ":build", (int64_t)work->build_id);
    query_bind_text(&query, ":file", recorded);
    for (; query_next(&query); is_listed = true) {
        const char *digest = query_text(&query);

        if (*digest)
            strings_add(digests, digest);
        *are_checksums |= query_integer(&query) != 0;
    }
    if (!digests->count && work->request->debug) {
        checksums_find(&work->request->debug->checksums, recorded, digests);
        *are_checksums = digests->count > 0;
    }
    return is_listed;
}

/* For a file without a digest. The image may be a later build by now, unless the caller has checked
 * it, but the import saw the right one. */
static bool is_older_than_build(const lister *work, const char *path, bool is_listed)
{
    file_info source, image;

    return image_of(work) && file_stat(path, &source, IGNORE_ERROR) &&
           file_stat(image_of(work), &image, IGNORE_ERROR) &&
           source.modified_ns <= image.modified_ns &&
           (work->request->image_path || (!is_listed && source.modified_ns < work->imported_ns));
}

static void list_candidates(const lister *work, const char *recorded, bool is_own,
                            string_list *paths)
{
    const char *given = work->request->source;
    const char *image_folder = kept_take(path_folder(image_of(work) ? image_of(work) : ""));

    if (given && is_own && !file_is_folder(given))
        strings_add(paths, given);
    else
        source_file_candidates(recorded, (const char *[]){given ? given : ".", image_folder, NULL},
                               paths);
}

/* Gives only the text that was built. Where nothing can tell, it takes the user's word. */
static found_source open_source(lister *work, const char *recorded, bool is_own)
{
    string_list paths = {0}, digests = {0};
    bool are_checksums = false, is_listed = load_digests(work, recorded, &digests, &are_checksums);
    found_source found = {0};

    list_candidates(work, recorded, is_own, &paths);
    for (size_t i = 0; !found.text && i < paths.count * digests.count; i++) {
        source_text *text = source_read(paths.items[i / digests.count]);

        if (source_has_digest(text, digests.items[i % digests.count]))
            found.text = text;
    }

    const source_text *first = paths.count && !found.text ? source_read(paths.items[0]) : NULL;

    if (first &&
        (first->problem || (!digests.count && is_older_than_build(work, first->path, is_listed))))
        found.text = first;
    else if (first && digests.count)
        found.doubt = kept_format("%s has changed since the recorded build", first->path);
    else if (first)
        found = (found_source){
            .text = work->request->source ? first : NULL,
            .doubt = kept_format("%s may be newer than the image that ran, and has no "
                                 "checksum, so its lines may not match",
                                 first->path)};
    found.is_likely = found.text && !found.doubt && !are_checksums;
    if (found.is_likely)
        found.doubt = kept_format("%s has no checksum in the debug information; it was older than "
                                  "the image, but an edit before the link would not show",
                                  path_name(found.text->path));
    strings_free(&digests);
    strings_free(&paths);
    return found;
}

static bool is_own_line(const lister *work, const source_place *place)
{
    return place->outer_line && is_same_file(place->outer_file, work->file);
}

static void list_source(lister *work, heat_span heat)
{
    source_listing *listing = work->listing;
    found_source found =
        work->first_line > 0 ? open_source(work, work->file, true) : (found_source){0};
    const source_text *source = found.text;

    listing->doubt = source && !source->problem ? found.doubt : NULL;
    listing->is_likely = found.is_likely;
    if (work->first_line <= 0)
        listing->no_source = "the compiler recorded no line for it";
    else if (!source)
        listing->no_source = found.doubt ? found.doubt : kept_format("cannot find %s", work->file);
    else if (source->problem)
        listing->no_source = source->problem;
    else if ((size_t)work->first_line > source->starts.count)
        listing->no_source = kept_format("%s has no line %" PRId64, source->path, work->first_line);
    if (listing->no_source)
        return;

    int64_t first = work->first_line, last = source_body_end(source, first);

    /* Braces that a macro or a conditional unbalances end the body too early. */
    FOR_EACH (const heat_point, point, &heat) {
        const source_place *place = &point->place;

        if (is_own_line(work, place) && place->outer_line > last &&
            place->outer_line <= source->starts.count)
            last = place->outer_line;
    }
    for (int64_t number = first; number <= last; number++)
        *ARRAY_PUSH(&listing->lines) = (listed_line){number, .text = source_line(source, number)};
    listing->path = source->path;
}

static int compare_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

DEFINE_ORDER(compare_places, listed_line, COMPARE(a->number, b->number),
             compare_text(a->file, b->file), compare_text(a->inlined_name, b->inlined_name));

DEFINE_ORDER(hottest_first, listed_line, COMPARE(b->time.running_seconds, a->time.running_seconds),
             compare_places(a, b));

static void merge_lines(listed_lines *lines)
{
    size_t kept = 0;

    ARRAY_SORT(lines, compare_places);
    for (size_t i = 0; i < lines->count; i++) {
        if (kept && compare_places(&lines->items[kept - 1], &lines->items[i]) == 0) {
            heat_add(&lines->items[kept - 1].time, &lines->items[i].time);
        } else {
            lines->items[kept++] = lines->items[i];
        }
    }
    lines->count = kept;
}

static void place_point(lister *work, const heat_point *point)
{
    source_listing *listing = work->listing;
    const source_place *place = &point->place;
    size_t index = (size_t)(place->outer_line - work->first_line);
    bool is_listed = is_own_line(work, place) && (!listing->path || index < listing->lines.count);

    heat_add(&listing->total, &point->time);
    listing->has_lines |= place->file != NULL;
    if (!is_listed)
        heat_add(&listing->unplaced, &point->time);
    else if (listing->path)
        heat_add(&listing->lines.items[index].time, &point->time);
    else
        *ARRAY_PUSH(&listing->lines) = (listed_line){place->outer_line, .time = point->time};
    if (point->time.samples && (place->inlined_name || (!is_listed && place->line)))
        *ARRAY_PUSH(&listing->elsewhere) =
            (listed_line){place->line, NULL, point->time, place->file, place->inlined_name};
}

void lines_list(const run_input *input, heat_span heat, const lines_request *request,
                source_listing *listing)
{
    lister work = {input, request, .listing = listing};

    *listing = (source_listing){0};
    load_image(&work, heat);
    choose_file(&work, heat);
    list_source(&work, heat);
    FOR_EACH (const heat_point, point, &heat)
        place_point(&work, point);
    merge_lines(&listing->lines);
    merge_lines(&listing->elsewhere);
    ARRAY_SORT(&listing->elsewhere, hottest_first);
    FOR_EACH (listed_line, line, &listing->elsewhere) {
        found_source found = open_source(&work, line->file, false);

        line->text = found.text ? source_line(found.text, line->number) : NULL;
    }
    if (heat.count && !listing->has_lines)
        listing->no_lines = work.note
                                ? work.note
                                : kept_format("%s has no debug information; %s",
                                              request->procedure->label, SYMBOLIZER_DEBUG_FLAGS);
}

void lines_free(source_listing *listing)
{
    ARRAY_FREE(&listing->lines);
    ARRAY_FREE(&listing->elsewhere);
}
