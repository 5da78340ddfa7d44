/* Lays a procedure's heat over its source. Inlined code counts at the line that called it, and is
 * listed again by its own lines. */
#include "analysis/lines.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const lines_request *request;
    source_files *files;
    source_listing *listing;
    const char *file; /* as it was recorded */
    int64_t first_line;
    char *image_path, *note;
} lister;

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
    for (size_t i = 0; i < heat.count; i++) {
        const source_place *place = &heat.items[i].place;

        if (!place->outer_file || (*work->file && !is_same_file(work->file, place->outer_file)))
            continue;
        work->file = place->outer_file;
        if (!procedure->source_line && place->outer_line &&
            (!work->first_line || place->outer_line < work->first_line))
            work->first_line = place->outer_line;
    }
}

static bool load_image(const run_input *input, lister *work, heat_span heat, error_info *error)
{
    run_query query = query_start(
        input, "SELECT CASE image_status WHEN 'found' THEN found_path END, lines_note, name"
               " FROM nxp_sample_module WHERE build_id_hex = printf('%016X', :build)"
               " AND file_id IN (SELECT id FROM nxp_sample_file WHERE run_id = :run)"
               " ORDER BY image_status IS NULL LIMIT 1");

    query_bind_integer(&query, ":build", heat.count ? (int64_t)heat.items[0].build_id : 0);
    if (heat.count && query_next(&query)) {
        work->image_path = text_copy(query_text(&query));

        const char *note = query_text(&query);

        if (*note)
            work->note = text_copy(note);
        else if (!*work->image_path)
            work->note = text_format("%s is one of the system's libraries", query_text(&query));
    }
    return query_finish(&query, error);
}

static const char *image_of(const lister *work)
{
    if (work->request->image_path)
        return work->request->image_path;
    return work->image_path && *work->image_path ? work->image_path : NULL;
}

static const source_text *open_source(const lister *work, const char *recorded, bool is_own)
{
    const char *given = work->request->source;
    char *image_folder = path_folder(image_of(work) ? image_of(work) : "");
    const char *const roots[] = {given ? given : ".", image_folder, NULL};
    char *path =
        given && is_own && !file_is_folder(given) ? text_copy(given) : source_find(recorded, roots);
    const source_text *source = path ? source_read(work->files, path) : NULL;

    free(path);
    free(image_folder);
    return source;
}

static bool is_newer(const char *path, const char *other)
{
    file_info first, second;
    error_info ignored;

    return other && file_stat(path, &first, &ignored) && file_stat(other, &second, &ignored) &&
           first.modified_ns > second.modified_ns;
}

static bool is_own_line(const lister *work, const source_place *place)
{
    return place->outer_line && is_same_file(place->outer_file, work->file);
}

static void list_source(lister *work, heat_span heat)
{
    source_listing *listing = work->listing;
    const source_text *source = work->first_line > 0 ? open_source(work, work->file, true) : NULL;

    if (work->first_line <= 0)
        listing->no_source = text_copy("the compiler recorded no line for it");
    else if (!source)
        listing->no_source = text_format("cannot find %s", work->file);
    else if (source->problem)
        listing->no_source = text_copy(source->problem);
    else if ((size_t)work->first_line > source->starts.count)
        listing->no_source = text_format("%s has no line %" PRId64, source->path, work->first_line);
    if (listing->no_source)
        return;

    int64_t first = work->first_line, last = source_body_end(source, first);

    /* Braces that a macro or a conditional unbalances end the body too early. */
    for (size_t i = 0; i < heat.count; i++) {
        const source_place *place = &heat.items[i].place;

        if (is_own_line(work, place) && place->outer_line > last &&
            place->outer_line <= source->starts.count)
            last = place->outer_line;
    }
    for (int64_t number = first; number <= last; number++)
        *ARRAY_PUSH(&listing->lines) = (listed_line){number, .text = source_line(source, number)};
    listing->path = text_copy(source->path);
    if (is_newer(source->path, image_of(work)))
        listing->stale =
            text_format("%s is newer than the image, so its lines may not match", source->path);
}

static int compare_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_places(const void *a, const void *b)
{
    const listed_line *first = a, *second = b;
    int order = COMPARE(first->number, second->number);

    order = order ? order : compare_text(first->file, second->file);
    return order ? order : compare_text(first->inlined_name, second->inlined_name);
}

static int hottest_first(const void *a, const void *b)
{
    const listed_line *first = a, *second = b;
    int order = COMPARE(second->time.running_seconds, first->time.running_seconds);

    return order ? order : compare_places(a, b);
}

static void free_line(listed_line *line)
{
    free(line->text);
    free(line->file);
    free(line->inlined_name);
}

static void merge_lines(listed_lines *lines)
{
    size_t kept = 0;

    ARRAY_SORT(lines, compare_places);
    for (size_t i = 0; i < lines->count; i++) {
        if (kept && compare_places(&lines->items[kept - 1], &lines->items[i]) == 0) {
            heat_add(&lines->items[kept - 1].time, &lines->items[i].time);
            free_line(&lines->items[i]);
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
            (listed_line){place->line, NULL, point->time, text_copy(place->file),
                          place->inlined_name ? text_copy(place->inlined_name) : NULL};
}

bool lines_list(const run_input *input, heat_span heat, const lines_request *request,
                source_files *files, source_listing *listing, error_info *error)
{
    lister work = {request, files, .listing = listing};

    *listing = (source_listing){0};

    bool ok = load_image(input, &work, heat, error);

    choose_file(&work, heat);
    list_source(&work, heat);
    for (size_t i = 0; i < heat.count; i++)
        place_point(&work, &heat.items[i]);
    merge_lines(&listing->lines);
    merge_lines(&listing->elsewhere);
    ARRAY_SORT(&listing->elsewhere, hottest_first);
    for (size_t i = 0; i < listing->elsewhere.count; i++) {
        listed_line *line = &listing->elsewhere.items[i];
        const source_text *source = open_source(&work, line->file, false);

        line->text = source ? source_line(source, line->number) : NULL;
    }
    if (heat.count && !listing->has_lines)
        listing->no_lines = work.note
                                ? text_copy(work.note)
                                : text_format("%s has no debug information; %s",
                                              request->procedure->label, SYMBOLIZER_DEBUG_FLAGS);
    free(work.note);
    free(work.image_path);
    return ok;
}

static void free_lines(listed_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        free_line(&lines->items[i]);
    ARRAY_FREE(lines);
}

void lines_free(source_listing *listing)
{
    free_lines(&listing->lines);
    free_lines(&listing->elsewhere);
    free(listing->path);
    free(listing->no_source);
    free(listing->stale);
    free(listing->no_lines);
    *listing = (source_listing){0};
}
