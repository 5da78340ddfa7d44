/* A table for each kind of memory. Their figures overlap, so they are never in one table. */
#include "output/text/views/heap_view.h"

#include "analysis/heap/heap_lines.h"
#include "analysis/profile/names.h"
#include "output/text/figures.h"
#include "output/text/summary.h"
#include "support/path.h"

#include <inttypes.h>

#define FIELDS                                                                                     \
    "name,stable_id_hex,module_name,source_file,source_line,through,allocations,bytes,temporary,"  \
    "peak_bytes,leaked_bytes"
#define INCLUSIVE_FIELDS ",inclusive_allocations,inclusive_bytes"

enum { OTHER_KIND_ROWS = 5 };

static void put_place(sheet *out, const heap_line *line)
{
    const heap_place *place = line->place;
    const char *through = line->called ? line->called->name : NULL;

    figures_put_name(out, NULL, place->procedure, NULL);
    sheet_text(out, "through",
               through && printing_for_people() ? kept_take(name_bare(through)) : through);
    if (place->line) {
        sheet_printf(out, "source", UNIT_TEXT, "%s:%" PRId64, path_name(place->file), place->line);
        sheet_text(out, "source_file", place->file);
        sheet_integer(out, "source_line", place->line);
    }
}

static void put_line(sheet *out, const run_profile *profile, const heap_line *line, double total)
{
    put_place(out, line);
    sheet_number(out, "share", UNIT_SHARE, line->key / total);
    figures_put_heap(out, "", profile_known_heap(profile, &line->amounts));
    figures_put_heap(out, "inclusive_", line->place->procedure->inclusive_heap);
    sheet_end_row(out);
}

static void print_kind(const loaded_run *run, const heap_view *view, memory_kind kind,
                       uint64_t limit)
{
    const sheet_column columns[] = {
        {"share", "share", 0},
        {"", "bar", 1},
        {"allocations", "allocations", 0},
        {"bytes", "bytes", 0},
        {"temporary", "temporary", view->sort == HEAP_TEMPORARY ? 0 : 5},
        {"peak", "peak_bytes", view->sort == HEAP_PEAK ? 0 : 4},
        {"leaked", "leaked_bytes", view->sort == HEAP_LEAKED ? 0 : 3},
        {"procedure", "name", 0},
        {"source", "source", DIM | 6},
        {"through", "through", DIM | 2},
        {0}};
    heap_lines lines = {0};
    size_t listed = 0;
    sheet out;

    heap_list_lines(&run->profile, kind, (heap_figure)view->sort, !view->by_line, &lines);
    sheet_begin(&out, "rows",
                kind == MEMORY_HEAP && !view->by_line ? FIELDS INCLUSIVE_FIELDS : FIELDS, columns);
    FOR_EACH (const heap_line, line, &lines) {
        if ((line->key > 0 || !printing_for_people()) &&
            filter_passes(&view->filter, line->place->procedure) && (++listed <= limit || !limit))
            put_line(&out, &run->profile, line, run->profile.heap.totals[kind].of[view->sort]);
    }
    sheet_end(&out);
    if (limit && listed > limit)
        sheet_footnote("%s; --limit 0 shows all",
                       format_counted((int64_t)(listed - limit), "more row").text);
    ARRAY_FREE(&lines);
}

static void print_apart(const loaded_run *run, const heap_view *view, memory_kind kind)
{
    putchar('\n');
    style_printf(STYLE_BOLD, "%s", kind == MEMORY_POOL ? "the program's pools" : "VirtualAlloc");
    style_printf(STYLE_PLAIN, ", apart from the heap: %s\n",
                 heap_describe(run->profile.heap.totals[kind]));
    print_kind(run, view, kind,
               view->kind < 0 && view->limit == TABLE_ROWS ? OTHER_KIND_ROWS : view->limit);
}

bool heap_print(loaded_run *run, const heap_view *view, error_info *error)
{
    time_kind time;

    if (!run_choose_time(run, TIME_HEAP + view->sort, &time, error))
        return false;
    if (filter_is_set(&view->filter) && !filter_first(&view->filter, &run->profile))
        return filter_fail(&view->filter, &run->profile, error);
    health_focus(&run->health, time);
    run_print_heading(run, time);
    if (view->kind <= MEMORY_HEAP || !printing_for_people())
        print_kind(run, view, view->kind < 0 ? MEMORY_HEAP : (memory_kind)view->kind, view->limit);
    for (int kind = MEMORY_POOL; printing_for_people() && kind < MEMORY_KINDS; kind++)
        if (view->kind == kind ||
            (view->kind < 0 && run->profile.heap.totals[kind].of[HEAP_ALLOCATIONS] > 0))
            print_apart(run, view, (memory_kind)kind);
    run_print_notes(&run->health, NULL);
    return true;
}
