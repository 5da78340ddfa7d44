/* Subtracts the oldest totals from the latest, and prints what grew. */
#include "output/text/views/top_view.h"

#include "output/text/sheet.h"
#include "support/memory.h"

#include <stdio.h>
#include <string.h>

#define CLEAR_SCREEN "\x1b[H\x1b[J"
enum { OTHER_ROWS = 10 };

typedef struct {
    const profile_procedure *procedure;
    double running_seconds, inclusive_seconds, waited_seconds;
    double order;
} top_row;

typedef ARRAY_OF(top_row) row_list;

static void free_totals(top_totals *totals)
{
    profile_free(&totals->profile);
    ARRAY_FREE(&totals->thread_seconds);
}

void top_view_add(top_view *view, const top_totals *totals)
{
    if (view->total_count == COUNT_OF(view->totals)) {
        free_totals(&view->totals[0]);
        memmove(view->totals, view->totals + 1, --view->total_count * sizeof *view->totals);
    }
    view->totals[view->total_count++] = *totals;
}

void top_view_free(top_view *view)
{
    for (size_t i = 0; i < view->total_count; i++)
        free_totals(&view->totals[i]);
    free(view->message);
}

DEFINE_ORDER(compare_rows, top_row, COMPARE(b->order, a->order),
             strcmp(a->procedure->label, b->procedure->label));

/* Sums in another order can differ in their last bits. */
static double growth(double now, double before)
{
    return now - before > 1e-9 ? now - before : 0;
}

static void list_rows(const top_view *view, const run_profile *before, const run_profile *now,
                      row_list *rows)
{
    static const profile_procedure unseen;

    FOR_EACH (const profile_procedure, p, &now->procedures) {
        const profile_procedure *found = ARRAY_FIND(&before->procedures, p, profile_order);
        const profile_procedure *old = found ? found : &unseen;
        top_row row = {p, growth(p->running_seconds, old->running_seconds),
                       growth(p->inclusive_running_seconds, old->inclusive_running_seconds),
                       growth(p->waited_seconds, old->waited_seconds), 0};

        row.order = view->by_waiting ? row.waited_seconds : row.running_seconds;
        if (row.order > 0)
            *ARRAY_PUSH(rows) = row;
    }
    ARRAY_SORT(rows, compare_rows);
}

static void print_rows(const row_list *rows, size_t limit, double whole_seconds, bool by_waiting)
{
    const sheet_column columns[] = {{by_waiting ? "waiting" : "running", "amount", 0},
                                    {"share", "share", 0},
                                    {"", "bar", 1},
                                    {"inclusive", "inclusive", 3},
                                    {"since start", "total", DIM | 2},
                                    {"procedure", "name", 0},
                                    {0}};
    sheet out;

    sheet_begin(&out, NULL, NULL, columns);
    for (size_t i = 0; i < rows->count && i < limit; i++) {
        const top_row *row = &rows->items[i];
        const profile_procedure *p = row->procedure;

        sheet_seconds(&out, "amount", row->order);
        sheet_number(&out, "share", UNIT_SHARE, row->order / whole_seconds);
        sheet_seconds(&out, "inclusive", by_waiting ? NAN : row->inclusive_seconds);
        sheet_seconds(&out, "total", by_waiting ? p->waited_seconds : p->running_seconds);
        sheet_name(&out, "name", NULL, p->name, p->remark);
        sheet_end_row(&out);
    }
    sheet_end(&out);
}

/* Those that lived at some moment between the two. */
static int64_t count_threads(const top_totals *before, const top_totals *now)
{
    int64_t threads = 0;

    for (size_t i = 0; i < now->thread_seconds.count; i++) {
        double old = i < before->thread_seconds.count ? before->thread_seconds.items[i] : 0;

        threads += growth(now->thread_seconds.items[i], old) > 0;
    }
    return threads;
}

static void print_heading(const top_view *view, const top_totals *before, const top_totals *now)
{
    int64_t samples = now->profile.samples - before->profile.samples;
    double profiler = growth(now->profile.profiler_seconds, before->profile.profiler_seconds);
    double running = growth(now->profile.running_seconds, before->profile.running_seconds);
    const char *state = view->has_ended ? "ended" : view->state ? view->state : "";

    style_printf(STYLE_BOLD, "process %s%s%s\n", view->process_id, *state ? ", " : "", state);
    if (view->total_count == 1) {
        puts("sampling...");
        return;
    }
    printf("last %s elapsed: %s processor time on %s\n",
           format_seconds((double)(now->time_ms - before->time_ms) / 1000).text,
           format_seconds(running + profiler).text,
           format_counted(count_threads(before, now), "thread").text);
    printf("%s running, from %s%s", format_seconds(running).text,
           format_counted(samples, "sample").text,
           samples && samples < ENOUGH_SAMPLES ? ", too few to rank by" : "");
    if (profiler > 0)
        printf("; %s in the profiler", format_seconds(profiler).text);
    putchar('\n');
}

void top_view_print(const top_view *view, unsigned screen_rows)
{
    const top_totals *before = &view->totals[0], *now = &view->totals[view->total_count - 1];
    size_t fitting = screen_rows > OTHER_ROWS ? screen_rows - OTHER_ROWS : 1;
    size_t limit = view->limit ? view->limit : view->redraws && screen_rows ? fitting : TABLE_ROWS;
    row_list rows = {0};
    double whole_seconds = 0;

    list_rows(view, &before->profile, &now->profile, &rows);
    for (size_t i = 0; i < rows.count; i++)
        whole_seconds += rows.items[i].order;
    if (view->redraws)
        fputs(CLEAR_SCREEN, stdout);
    print_heading(view, before, now);
    print_rows(&rows, limit, whole_seconds, view->by_waiting);
    putchar('\n');
    if (view->redraws)
        style_printf(STYLE_DIM, TOP_KEYS "\n");
    if (view->message)
        style_printf(STYLE_YELLOW, "%s\n", view->message);
    fflush(stdout);
    ARRAY_FREE(&rows);
}
