/* Calls come from the traces, and sampled times from the samples, so a row can lack either. */
#include "output/text/views/callers_view.h"

#include "analysis/profile/untimed.h"
#include "output/text/figures.h"
#include "output/text/summary.h"
#include "output/text/width.h"
#include "support/utf8.h"

#define TRACED_FIELDS                                                                              \
    "relation,name,stable_id_hex,calls,untimed_calls,open_frames,inclusive_seconds"
#define SAMPLED_FIELDS ",module_name,samples,running_seconds,margin_seconds,waiting_seconds"
#define HEAP_FIELDS                                                                                \
    "relation,name,stable_id_hex,module_name,inclusive_allocations,inclusive_bytes,"               \
    "inclusive_temporary,inclusive_peak_bytes,inclusive_leaked_bytes"

static void put_for_people(sheet *out, const run_profile *profile, time_kind time,
                           const neighbour *row)
{
    const call_edge *edge = &row->edge;
    /* An edge has no more calls once either of its ends is only counted. */
    bool lacks_calls = edge->caller && (edge->caller->is_counted || edge->callee->is_counted);
    bool is_traced = time == TIME_TRACED;
    double amount = edge_time(edge, time);
    int64_t count = edge_calls(edge, time);
    const char *remark = kept_format("%s%s%s", edge->is_indirect ? untimed_remark(profile) : "",
                                     row->other && edge->caller == edge->callee ? " (itself)" : "",
                                     edge->open_frames ? " (open call)" : "");

    figures_put_amount(out, profile, time, amount, lacks_calls && is_traced ? "≥" : NULL);
    if (count || is_traced)
        sheet_count(out, "calls", count)->sign = lacks_calls ? "≥" : NULL;
    if (!is_traced && !lacks_calls && stack_figures[time].unit == UNIT_SECONDS)
        sheet_seconds(out, "per_call", profile_per_call(profile, amount, count));
    if (row->other)
        figures_put_name(out, NULL, row->other, remark);
    else
        sheet_name(out, "name", NULL, "(no recorded caller)", remark)->style = STYLE_DIM;
}

static void put_fields(sheet *out, const run_profile *profile, time_kind time, const neighbour *row)
{
    const call_edge *edge = &row->edge;
    int64_t count = edge_calls(edge, time);

    if (count || edge->open_frames || !profile->has_samples) {
        sheet_count(out, "calls", count);
        sheet_count(out, "untimed_calls", edge->untimed_calls);
        sheet_count(out, "open_frames", edge->open_frames);
        sheet_seconds(out, "inclusive_seconds",
                      count > edge->calls ? NAN : edge->inclusive_seconds);
    }
    sheet_integer(out, "indirect", edge->is_indirect);
    if (!row->other)
        return;
    figures_put_name(out, NULL, row->other, NULL);
    figures_put_heap(out, "inclusive_", profile_known_heap(profile, &edge->heap));
    sheet_count(out, "samples", edge->samples);
    sheet_seconds(out, "running_seconds", edge->running_seconds);
    sheet_seconds(out, "margin_seconds",
                  edge->caller ? profile_margin_of(profile, TIME_RUNNING, edge->running_seconds)
                               : row->other->inclusive_margin_seconds);
    sheet_seconds(out, "waiting_seconds", edge->waiting_seconds);
}

/* Returns how many of the side's rows it left out. */
static size_t add_side(sheet *out, const run_profile *profile, const neighbourhood *around,
                       const neighbour_list *side, const char *relation, const char *title)
{
    size_t shown = rows_shown(around->limit, side->count);

    for (size_t i = 0; i < shown; i++) {
        sheet_text(out, "relation", relation);
        sheet_text(out, "side", i ? NULL : title)->style = STYLE_BOLD;
        (printing_for_people() ? put_for_people : put_fields)(out, profile, around->time,
                                                              &side->items[i]);
        sheet_end_row(out);
    }
    return side->count - shown;
}

static void print_name(const profile_procedure *p)
{
    size_t width = printing_width();
    const char *label = kept_take(utf8_printable(p->label));
    const char *source = kept_take(procedure_source(p));
    size_t room = printing.short_names ? SHORT_NAME_COLUMNS : width ? width : SIZE_MAX;
    const char *name = kept_take(short_name(label, room));

    style_printf(STYLE_BOLD, "%s", name);
    if (*source) {
        bool fits = !width || width_of(name) + 2 + width_of(source) <= width;

        fputs(fits ? "  " : "\n", stdout);
        style_printf(STYLE_DIM, "%s", source);
    }
    style_printf(STYLE_PLAIN, "\n");
}

static void print_traced_totals(const run_profile *profile, const profile_procedure *p)
{
    fputs(format_counted(p->calls, "call").text, stdout);
    if (p->unwind_returns)
        printf(", %s left by unwinding", format_count(p->unwind_returns).text);
    if (p->untimed_calls)
        printf(", %s untimed", format_count(p->untimed_calls).text);
    if (p->calls > p->untimed_calls) {
        printf(": %s inclusive, %s self", format_seconds(p->inclusive_seconds).text,
               format_seconds(p->self_seconds).text);
        if (p->is_counted)
            fputs(" in the timed calls alone", stdout);
        else if (p->holds_counted)
            fputs(", with untimed callees", stdout);
        else if (p->self_seconds > 0)
            printf(" (%s of the run)", format_share(profile_share(profile, p->self_seconds)).text);
    }
    if (p->open_frames)
        printf("; %s open, with at least %s self", format_count(p->open_frames).text,
               format_seconds(p->open_self_seconds).text);
    putchar('\n');
}

static void print_sampled_totals(const run_profile *profile, const profile_procedure *p,
                                 time_kind time)
{
    bool is_running = time == TIME_RUNNING;
    double seconds = procedure_seconds(p, time);
    double inclusive = is_running ? p->inclusive_running_seconds : p->inclusive_waiting_seconds;
    double margin = is_running ? p->margin_seconds : profile_margin_of(profile, time, seconds);
    double per_call = profile_per_call(profile, seconds, p->calls);

    if (p->calls)
        printf("%s: ", format_counted(p->calls, "call").text);
    if (!p->inclusive_samples && p->inclusive_waiting_seconds == 0) {
        puts("in no sample");
        return;
    }
    printf("%s %s", format_seconds(seconds).text, is_running ? "running" : "waiting");
    if (seconds > 0)
        printf(" ±%s (%s of the run)", format_seconds(margin).text,
               format_share(profile_share_of(profile, time, seconds)).text);
    if (per_call > 0)
        printf(", %s per call", format_seconds(per_call).text);
    style_printf(STYLE_PLAIN, "\n");
    printf("%s with its callees", format_seconds(inclusive).text);
    if (is_running && p->library_running_seconds > 0)
        printf(", %s of it in libraries that it called",
               format_seconds(p->library_running_seconds).text);
    if (is_running && p->inclusive_waiting_seconds > 0)
        printf("; also %s waiting", format_seconds(p->inclusive_waiting_seconds).text);
    putchar('\n');
}

static void print_heap_totals(const run_profile *profile, const profile_procedure *p)
{
    style_printf(STYLE_PLAIN, "its own: %s\n",
                 heap_describe(profile_known_heap(profile, &p->heap)));
    printf("with its callees: %s\n",
           heap_describe(profile_known_heap(profile, &p->inclusive_heap)));
}

/* People get sentences about the procedure itself, and programs a first row. */
static void print_procedure(sheet *out, loaded_run *run, const neighbourhood *around)
{
    const profile_procedure *p = around->procedure;
    neighbour own = {.other = p,
                     .edge = {.calls = p->calls,
                              .untimed_calls = p->untimed_calls,
                              .open_frames = p->open_frames,
                              .inclusive_seconds = p->inclusive_seconds,
                              .samples = p->inclusive_samples,
                              .running_seconds = p->inclusive_running_seconds,
                              .waiting_seconds = p->inclusive_waiting_seconds,
                              .heap = p->inclusive_heap}};

    if (!printing_for_people()) {
        sheet_text(out, "relation", "procedure");
        put_fields(out, &run->profile, around->time, &own);
        sheet_end_row(out);
        return;
    }
    health_focus(&run->health, around->time);
    run_print_time_heading(run, around->time);
    putchar('\n');
    print_name(p);
    if (around->time == TIME_TRACED)
        print_traced_totals(&run->profile, p);
    else if (time_is_heap(around->time))
        print_heap_totals(&run->profile, p);
    else
        print_sampled_totals(&run->profile, p, around->time);
}

void callers_print(loaded_run *run, const neighbourhood *around)
{
    const sheet_column columns[] = {{"", "side", 0},
                                    {"share", "share", 0},
                                    {"", "bar", 2},
                                    {stack_figures[around->time].title, "amount", 0},
                                    {"margin", "margin", DIM | 4},
                                    {"count", "calls", 0},
                                    {"per call", "per_call", DIM | 3},
                                    {"procedure", "name", 0},
                                    {"source", "source", DIM | 1},
                                    {0}};
    const run_profile *profile = &run->profile;
    const char *fields =
        kept_format(TRACED_FIELDS "%s%s", profile->has_samples ? SAMPLED_FIELDS : "",
                    untimed_calls_of(profile) ? ",indirect" : "");
    sheet out;

    run_write_json(run, sheet_json(), "run");
    sheet_begin(&out, "rows", time_is_heap(around->time) ? HEAP_FIELDS : fields, columns);
    print_procedure(&out, run, around);

    size_t hidden = add_side(&out, profile, around, &around->callers, "caller", "called by");

    if (around->callees.count && printing_for_people())
        sheet_end_row(&out);
    hidden += add_side(&out, profile, around, &around->callees, "callee", "calls");
    sheet_end(&out);
    if (run->input.windowed)
        sheet_footnote("this covers only the window of --from and --to");
    if (hidden)
        sheet_footnote("%s; --limit 0 shows all", format_counted((int64_t)hidden, "more row").text);
    run_print_notes(&run->health, NULL);
}
