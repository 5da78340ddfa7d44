/* Writes the source of the procedures that samples or allocations were found in, hottest first,
 * with each line's figures. */
#include "output/html/page.h"

#include "analysis/lines/lines.h"
#include "input/quantity.h"
#include "support/path.h"

#include <inttypes.h>

enum { WHOLE_BODY_LINES = 200, CONTEXT_LINES = 3, INLINED_LINES = 20 };

typedef struct {
    report_page *page;
    size_t bytes;
    int64_t left_out;
    const char *no_lines; /* why the hottest own procedure without lines has none */
} source_writer;

static double own_seconds(const profile_procedure *p)
{
    return p->running_seconds + p->library_running_seconds;
}

DEFINE_POINTER_ORDER(hottest_first, profile_procedure, COMPARE(own_seconds(b), own_seconds(a)),
                     COMPARE(b->inclusive_running_seconds, a->inclusive_running_seconds),
                     COMPARE(b->heap.of[HEAP_BYTES], a->heap.of[HEAP_BYTES]), profile_order(a, b));

/* `place` is for a line that its number does not name. */
static void write_line(json_writer *json, const listed_line *line, const char *place,
                       bool with_text)
{
    json_begin_array(json, NULL);
    if (place)
        page_text(json, NULL, place, PAGE_LABEL_BYTES);
    else
        json_integer(json, NULL, line->number);
    page_text(json, NULL, with_text && line->text ? line->text : "", PAGE_LINE_BYTES);
    if (!heat_is_cold(&line->time)) {
        json_integer(json, NULL, line->time.samples);
        page_time(json, NULL, line->time.running_seconds);
        page_time(json, NULL, line->time.callee_seconds);
        page_time(json, NULL, line->time.waiting_seconds);
    }
    if (line->time.heap.of[HEAP_ALLOCATIONS] > 0)
        page_amounts(json, &line->time.heap);
    json_end_array(json);
}

static bool is_near_heat(const listed_lines *lines, size_t index)
{
    for (size_t i = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0;
         i <= index + CONTEXT_LINES && i < lines->count; i++) {
        if (!heat_is_cold(&lines->items[i].time))
            return true;
    }
    return false;
}

static void write_listing(json_writer *json, const source_listing *listing, bool with_text)
{
    const listed_lines *lines = &listing->lines;
    bool is_whole = with_text && lines->count <= WHOLE_BODY_LINES;
    const char *note = listing->no_source ? listing->no_source : listing->doubt;

    page_text(json, "note", note && with_text ? note : "", PAGE_NAME_BYTES);
    json_begin_array(json, "lines");
    for (size_t i = 0; i < lines->count; i++) {
        if (is_whole || (with_text ? is_near_heat(lines, i) : !heat_is_cold(&lines->items[i].time)))
            write_line(json, &lines->items[i], NULL, with_text);
    }
    if (!heat_is_cold(&listing->unplaced))
        write_line(json, &(listed_line){.time = listing->unplaced}, "no line", false);
    json_end_array(json);
    json_begin_array(json, "inlined");
    for (size_t i = 0; i < listing->elsewhere.count && i < INLINED_LINES; i++) {
        const listed_line *line = &listing->elsewhere.items[i];

        write_line(json, line, kept_format("%s:%" PRId64, path_name(line->file), line->number),
                   with_text);
    }
    json_end_array(json);
}

static void add_listing(source_writer *writer, const profile_procedure *procedure,
                        const source_listing *listing)
{
    json_writer json = {0};

    json_begin_object(&json, NULL);
    json_integer(&json, "procedure", page_place_of(writer->page, procedure));
    write_listing(&json, listing, !writer->page->options.no_source);
    json_end_object(&json);
    if (writer->bytes + json.out.size <= PAGE_SOURCE_BYTES) {
        writer->bytes += json.out.size;
        json_raw(&writer->page->json, NULL, buffer_text(&json.out));
    } else {
        writer->left_out++;
    }
    buffer_free(&json.out);
}

static void add_procedure(source_writer *writer, const run_heat *heat,
                          const profile_procedure *procedure)
{
    const report_page *page = writer->page;
    lines_request request = {.procedure = procedure, .source = page->options.source_tree};
    source_listing listing = {0};

    lines_list(&page->run->input, heat_of(heat, procedure), &request, &listing);
    if (listing.has_lines)
        add_listing(writer, procedure, &listing);
    else if (procedure->is_own && listing.no_lines && !writer->no_lines)
        writer->no_lines = listing.no_lines;
    lines_free(&listing);
}

void page_write_source(report_page *page)
{
    const run_profile *profile = &page->run->profile;
    source_writer writer = {.page = page};
    procedure_list hot = {0};
    run_heat heat = {0};

    if (!profile->has_samples && !profile_has_heap(profile, &page->run->input))
        return;
    heat_load(&page->run->input, profile, &heat);
    for (size_t i = 0; i < profile->procedures.count; i++) {
        if (page->places[i] != NOT_LISTED && heat_of(&heat, &profile->procedures.items[i]).count)
            *ARRAY_PUSH(&hot) = &profile->procedures.items[i];
    }
    ARRAY_SORT(&hot, hottest_first);
    json_begin_object(&page->json, "source");
    json_begin_array(&page->json, "procedures");
    for (size_t i = 0; i < hot.count; i++) {
        /* One procedure without lines is enough to learn why. */
        if (heat_first_placed(heat_of(&heat, hot.items[i])) ||
            (hot.items[i]->is_own && !writer.no_lines))
            add_procedure(&writer, &heat, hot.items[i]);
    }
    json_end_array(&page->json);
    if (writer.no_lines && !writer.bytes)
        page_note(page, "No lines are known: %s.", writer.no_lines);
    if (writer.left_out)
        page_note(page, "Left out for lack of room: %s, which nxprof annotate shows.",
                  format_counted(writer.left_out, "procedure").text);
    if (writer.bytes && page->options.no_source)
        page_note(page, "This report was made with --no-source.");
    page_end_section(page);
    heat_free(&heat);
    ARRAY_FREE(&hot);
}
