/* Running time is a share of the procedure's own, since the question is which of its lines is hot.
 * The time beneath a line is not part of that, so it stands beside it in seconds. So do the
 * allocations made at a line or beneath it. */
#include "output/text/views/source.h"

#include "input/quantity.h"
#include "output/text/figures.h"
#include "output/text/style.h"
#include "output/text/width.h"
#include "support/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CELL_COLUMNS = 8, HEAP_COLUMNS = 11, MOST_ELSEWHERE = 12, NAME_COLUMNS = 60 };

static void print_seconds(double seconds, double total)
{
    short_text text = format_seconds(seconds > 0 ? seconds : NAN);

    /* The micro sign is two bytes in one column. */
    if (total > 0)
        printf("%*s ", CELL_COLUMNS + (strstr(text.text, "µ") != NULL), text.text);
}

void source_print_heat(const heat_time *time, const heat_time *total)
{
    double share = time->samples ? time->running_seconds / total->running_seconds : NAN;

    if (total->samples)
        style_printf(time->samples ? style_for_share(share) : STYLE_PLAIN, "%*s ", CELL_COLUMNS,
                     format_share(share).text);
    print_seconds(time->callee_seconds, total->callee_seconds);
    print_seconds(time->waiting_seconds, total->waiting_seconds);
    for (size_t i = 0; i <= HEAP_LEAKED; i++) {
        double amount = time->heap.of[i] > 0 ? time->heap.of[i] : NAN;

        if (total->heap.of[i] > 0)
            printf("%*s ", HEAP_COLUMNS,
                   format_figure(stack_figures[TIME_HEAP + i].unit, NULL, amount).text);
    }
}

void source_print_title(const char *title, const heat_time *total, const char *more)
{
    putchar('\n');
    style_printf(STYLE_CYAN, "%s", title);
    putchar('\n');
    if (heat_is_cold(total))
        return;
    style_printf(STYLE_BOLD, "%s%s%s", total->samples ? " running " : "",
                 total->callee_seconds > 0 ? " callees " : "",
                 total->waiting_seconds > 0 ? " waiting " : "");
    for (size_t i = 0; i <= HEAP_LEAKED; i++)
        if (total->heap.of[i] > 0)
            style_printf(STYLE_BOLD, "%*s ", HEAP_COLUMNS, stack_figures[TIME_HEAP + i].title);
    style_printf(STYLE_BOLD, "%s", more);
    putchar('\n');
}

static void print_body(const source_listing *listing)
{
    const heat_time *total = listing->has_lines ? &listing->total : &(heat_time){0};

    source_print_title(listing->path ? listing->path : "lines", total, "   line");
    FOR_EACH (const listed_line, line, &listing->lines) {
        source_print_heat(&line->time, total);
        style_printf(STYLE_DIM, "%7" PRId64, line->number);
        if (line->text && *line->text)
            style_printf(STYLE_PLAIN, "  %s", line->text);
        putchar('\n');
    }
    if (listing->has_lines && !heat_is_cold(&listing->unplaced)) {
        source_print_heat(&listing->unplaced, total);
        style_printf(STYLE_DIM, "%7s  in code that has no line here", "");
        putchar('\n');
    }
}

static void print_elsewhere(const source_listing *listing)
{
    const heat_time total = {listing->total.samples,
                             .running_seconds = listing->total.running_seconds};
    size_t count = listing->elsewhere.count;

    source_print_title("the inlined code in those lines, by its own", &total, "   line");
    for (size_t i = 0; i < count && i < MOST_ELSEWHERE; i++) {
        const listed_line *line = &listing->elsewhere.items[i];
        const char *name =
            line->inlined_name ? kept_take(short_name(line->inlined_name, NAME_COLUMNS)) : NULL;

        source_print_heat(&line->time, &total);
        style_printf(STYLE_DIM, "   %s:%" PRId64 "%s%s", path_name(line->file), line->number,
                     name ? " in " : "", name ? name : "");
        if (line->text)
            style_printf(STYLE_PLAIN, "  %s", line->text + strspn(line->text, " "));
        putchar('\n');
    }
    if (count > MOST_ELSEWHERE)
        printf("and %s, which v_nxp_lines has\n",
               format_counted((int64_t)(count - MOST_ELSEWHERE), "cooler line").text);
}

void source_print(const source_listing *listing)
{
    if (listing->lines.count)
        print_body(listing);
    if (listing->elsewhere.count)
        print_elsewhere(listing);
}
