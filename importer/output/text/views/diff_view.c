/* A table leaves out what did not change. */
#include "output/text/views/diff_view.h"

#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "support/memory.h"

#include <math.h>

/* Smaller changes are usually noise, and get no colour. */
static const double notable_change = 0.05;

static text_style style_for_change(measured_change change)
{
    double fraction = change_fraction(change);

    return fabs(fraction) < notable_change ? STYLE_PLAIN : fraction > 0 ? STYLE_RED : STYLE_GREEN;
}

static short_text format_growth(measured_change change)
{
    double fraction = change_fraction(change);
    short_text out = {""};

    if (fraction >= 9 && isfinite(fraction))
        snprintf(out.text, sizeof out.text, "%.0fx", fraction + 1);
    else if (isfinite(fraction))
        snprintf(out.text, sizeof out.text, "%+.1f%%", fraction * 100);
    return out;
}

static short_text format_measure(double value, int measure)
{
    return measure == MEASURE_CALLS ? format_count(llround(value)) : format_seconds(value);
}

static void append_change(byte_buffer *out, const run_comparison *comparison, const char *name,
                          const compared_total *figure)
{
    measured_change change = figure->change;
    short_text growth = format_growth(change);
    bool is_repeated = comparison_is_repeated(comparison);

    buffer_printf(out, "%s%s went from %s to %s", name, is_repeated ? " per run" : "",
                  format_measure(change.before, figure->measure).text,
                  format_measure(change.after, figure->measure).text);
    if (!*growth.text)
        return;
    buffer_printf(out, " (%s", growth.text);
    if (figure->margin > 0 && change.before > 0)
        buffer_printf(out, " ±%.1f%%", 100 * figure->margin / change.before);
    buffer_append_text(out,
                       is_repeated && change_is_noise(change, figure->margin) ? ": noise)" : ")");
}

void diff_append_total(byte_buffer *out, const run_comparison *comparison,
                       const compared_total *figure)
{
    static const char *const names[] = {"self time",    "inclusive time", "calls",
                                        "running time", "elapsed time",   "sampled inclusive time"};

    append_change(out, comparison, names[figure->measure], figure);
}

/* The time that goes with a measure: a comparison of calls shows self time. */
static int time_measure(const run_comparison *comparison)
{
    return comparison->measure == MEASURE_CALLS ? MEASURE_SELF : comparison->measure;
}

static bool has_changed(const run_comparison *comparison, const procedure_pair *pair)
{
    measured_change calls = pair_measure(comparison, pair, MEASURE_CALLS);

    return pair->change.before != pair->change.after || calls.before != calls.after ||
           ((!pair->before || !pair->after) && procedure_was_traced(pair_procedure(pair)));
}

/* Whether the procedure's traced time is that of just a few of its calls. */
static bool is_part(const run_comparison *comparison, const profile_procedure *p)
{
    return p && p->is_counted && !measure_is_sampled(comparison->measure);
}

static double if_timed(const run_comparison *comparison, const profile_procedure *p, double seconds)
{
    return !p || (is_part(comparison, p) && seconds == 0) ? NAN : seconds;
}

static void add_times(text_table *table, const run_comparison *comparison,
                      const procedure_pair *pair)
{
    measured_change time = pair_measure(comparison, pair, time_measure(comparison));
    bool has_margin = comparison->measure != MEASURE_CALLS;
    bool is_noise = has_margin && change_is_noise(time, pair->margin);
    bool is_known = !is_part(comparison, pair->before) && !is_part(comparison, pair->after);
    text_style style = is_noise ? STYLE_DIM : style_for_change(time);
    short_text growth = is_known ? format_growth(time) : (short_text){""};

    table_add_change(table, style, is_known ? time.after - time.before : NAN);
    table_add(table, style,
              is_noise && is_known ? "noise"
              : !pair->before      ? "new"
              : !pair->after       ? "gone"
                                   : growth.text);
    /* That of a tiny share can be vast, and then says no more than "noise" does. */
    table_add_margin(table, has_margin && is_known && pair->margin < 10 * (time.before + time.after)
                                ? pair->margin
                                : NAN);
    table_add_bound(table, if_timed(comparison, pair->before, time.before),
                    is_part(comparison, pair->before));
    table_add_bound(table, if_timed(comparison, pair->after, time.after),
                    is_part(comparison, pair->after));
}

static void add_row(text_table *table, const run_comparison *comparison, const procedure_pair *pair)
{
    const profile_procedure *p = pair_procedure(pair);
    measured_change calls = pair_measure(comparison, pair, MEASURE_CALLS);
    bool has_calls =
        (!pair->before || pair->before->has_calls) && (!pair->after || pair->after->has_calls);
    int64_t more_calls = has_calls ? llround(calls.after - calls.before) : 0;
    char *call_change = text_format("%s%s", more_calls > 0 ? "+" : "",
                                    more_calls ? format_count(more_calls).text : "");

    add_times(table, comparison, pair);
    table_add_count(table, llround(calls.after), p->has_calls);
    table_add(table, style_for_change(calls), call_change);
    table_add_name(table, p->is_own ? STYLE_CYAN : STYLE_PLAIN, NULL, p->name, p->remark);
    free(call_change);
}

static short_text format_per_run(const loaded_run *run, double seconds)
{
    return format_seconds(seconds / (double)run->health.repetitions);
}

static void print_other_times(const loaded_run *before, const loaded_run *after)
{
    style_printf(STYLE_DIM, "apart   waiting went from %s to %s, ",
                 format_per_run(before, before->profile.waiting_seconds).text,
                 format_per_run(after, after->profile.waiting_seconds).text);
    if (before->extent.queued_seconds + after->extent.queued_seconds > 0)
        style_printf(STYLE_DIM, "queueing from %s to %s, ",
                     format_per_run(before, before->extent.queued_seconds).text,
                     format_per_run(after, after->extent.queued_seconds).text);
    style_printf(STYLE_DIM, "and the profiler's time from %s to %s",
                 format_per_run(before, before->profile.profiler_seconds).text,
                 format_per_run(after, after->profile.profiler_seconds).text);
    putchar('\n');
}

/* Prints a line of the heading, and frees its text. */
static void print_change(const char **label, text_style style, byte_buffer *text)
{
    style_printf(STYLE_DIM, "%-8s", *label);
    style_printf(style, "%s", buffer_text(text));
    putchar('\n');
    buffer_free(text);
    *label = "";
}

static text_style style_for_total(const compared_total *figure)
{
    return change_is_noise(figure->change, figure->margin) ? STYLE_PLAIN
                                                           : style_for_change(figure->change);
}

static void print_heading(const run_comparison *comparison)
{
    const loaded_run *before = comparison->before, *after = comparison->after;
    time_kind time = measure_is_sampled(comparison->measure) ? TIME_RUNNING : TIME_TRACED;
    bool is_inclusive =
        comparison->measure == MEASURE_INCLUSIVE || comparison->measure == MEASURE_BENEATH;
    compared_total processor = {MEASURE_RUNNING,
                                comparison_per_run(comparison, before->extent.processor_seconds,
                                                   after->extent.processor_seconds),
                                NAN, NAN};
    const char *label = "change";
    byte_buffer text = {0};

    style_printf(STYLE_DIM, "before  ");
    run_print_totals(before, time);
    style_printf(STYLE_DIM, "after   ");
    run_print_totals(after, time);
    if (!isnan(comparison->elapsed.change.before + comparison->elapsed.change.after)) {
        diff_append_total(&text, comparison, &comparison->elapsed);
        print_change(&label, style_for_total(&comparison->elapsed), &text);
    }
    if (!isnan(processor.change.before + processor.change.after)) {
        append_change(&text, comparison, "processor time", &processor);
        print_change(&label, STYLE_PLAIN, &text);
    }
    /* Inclusive times overlap, so a sum of several would mean nothing. */
    if (!is_inclusive || comparison->pairs.count <= 1) {
        diff_append_total(&text, comparison, &comparison->total);
        print_change(&label, style_for_total(&comparison->total), &text);
    }
    if (time == TIME_RUNNING)
        print_other_times(before, after);
}

void diff_print(const run_comparison *comparison, uint64_t limit, bool short_names)
{
    static const char *const titles[] = {"self", "inclusive", "self", "running", "", "inclusive"};
    const table_column columns[] = {
        {titles[comparison->measure], COLUMN_NUMBER, 0},
        {"", COLUMN_NUMBER, 0},
        {"margin", COLUMN_NUMBER, 4},
        {"before", COLUMN_NUMBER, 1},
        {"after", COLUMN_NUMBER, 3},
        {"calls after", COLUMN_NUMBER, 2},
        {"change", COLUMN_NUMBER, 0},
        {"procedure", COLUMN_NAME, 0},
    };
    text_table table = {
        .columns = columns, .column_count = COUNT_OF(columns), .has_short_names = short_names};
    int64_t changed = 0, hidden = 0, hidden_new = 0, hidden_gone = 0;

    print_heading(comparison);
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const procedure_pair *pair = &comparison->pairs.items[i];

        if (!has_changed(comparison, pair))
            continue;
        if (!limit || (uint64_t)changed++ < limit) {
            add_row(&table, comparison, pair);
        } else {
            hidden++;
            hidden_new += !pair->before && pair->after->has_calls;
            hidden_gone += !pair->after && pair->before->has_calls;
        }
    }
    if (!table.cells.count)
        table_footnote(&table, "no procedure changed");
    table_print(&table);
    if (hidden)
        table_footnote(&table, "%s more changed (%s new, %s gone); --limit 0 shows all",
                       format_count(hidden).text, format_count(hidden_new).text,
                       format_count(hidden_gone).text);
    if (measure_is_sampled(comparison->measure) && !comparison_is_repeated(comparison))
        table_footnote(
            &table, "margins cover sampling alone; `nxprof record --repeat 5` adds how runs vary");
}
