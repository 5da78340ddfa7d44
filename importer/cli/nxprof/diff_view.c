/* A table leaves out what did not change. Rows for programs have every pair. */
#include "cli/nxprof/diff_view.h"

#include "cli/nxprof/shared_options.h"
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
    return measure == MEASURE_CALLS ? format_count((int64_t)value) : format_seconds(value);
}

void diff_append_total(byte_buffer *out, const run_comparison *comparison)
{
    static const char *const names[] = {"self time", "inclusive time", "calls"};
    short_text growth = format_growth(comparison->total);

    buffer_printf(out, "%s went from %s to %s", names[comparison->measure],
                  format_measure(comparison->total.before, comparison->measure).text,
                  format_measure(comparison->total.after, comparison->measure).text);
    if (*growth.text)
        buffer_printf(out, " (%s)", growth.text);
}

/* The time that goes with a measure: a comparison of calls shows self time. */
static int time_measure(const run_comparison *comparison)
{
    return comparison->measure == MEASURE_INCLUSIVE ? MEASURE_INCLUSIVE : MEASURE_SELF;
}

static bool has_changed(const procedure_pair *pair)
{
    return pair->change.before != pair->change.after || !pair->before || !pair->after ||
           pair->before->calls != pair->after->calls;
}

static void add_row(text_table *table, const run_comparison *comparison, const procedure_pair *pair)
{
    measured_change time = pair_measure(pair, time_measure(comparison));
    measured_change calls = pair_measure(pair, MEASURE_CALLS);
    int64_t more_calls = (int64_t)(calls.after - calls.before);
    short_text growth = format_growth(time);
    char *call_change = text_format("%s%s", more_calls > 0 ? "+" : "",
                                    more_calls ? format_count(more_calls).text : "");

    table_add_change(table, style_for_change(time), time.after - time.before);
    table_add(table, style_for_change(time),
              !pair->before  ? "new"
              : !pair->after ? "gone"
                             : growth.text);
    table_add_seconds(table, STYLE_PLAIN, pair->before ? time.before : NAN);
    table_add_seconds(table, STYLE_PLAIN, pair->after ? time.after : NAN);
    table_add(table, STYLE_PLAIN, format_count((int64_t)calls.after).text);
    table_add(table, style_for_change(calls), call_change);
    table_add_name(table, STYLE_CYAN, NULL, pair_procedure(pair)->name,
                   pair_procedure(pair)->remark);
    free(call_change);
}

static void print_heading(const loaded_run *before, const loaded_run *after,
                          const run_comparison *comparison)
{
    byte_buffer total = {0};

    style_printf(STYLE_DIM, "before  ");
    run_print_heading(before);
    style_printf(STYLE_DIM, "after   ");
    run_print_heading(after);
    /* Inclusive times overlap, so a sum of several would mean nothing. */
    if (comparison->measure == MEASURE_INCLUSIVE && comparison->pairs.count > 1)
        return;
    diff_append_total(&total, comparison);
    style_printf(STYLE_DIM, "change  ");
    style_printf(style_for_change(comparison->total), "%s", buffer_text(&total));
    putchar('\n');
    buffer_free(&total);
}

static void print_table(const run_comparison *comparison, uint64_t limit)
{
    const table_column columns[] = {
        {comparison->measure == MEASURE_INCLUSIVE ? "inclusive" : "self", COLUMN_NUMBER, 0},
        {"", COLUMN_NUMBER, 0},
        {"before", COLUMN_NUMBER, 1},
        {"after", COLUMN_NUMBER, 3},
        {"calls after", COLUMN_NUMBER, 2},
        {"change", COLUMN_NUMBER, 0},
        {"procedure", COLUMN_NAME, 0},
    };
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    int64_t changed = 0, hidden = 0, hidden_new = 0, hidden_gone = 0;

    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const procedure_pair *pair = &comparison->pairs.items[i];

        if (!has_changed(pair))
            continue;
        if (!limit || (uint64_t)changed++ < limit) {
            add_row(&table, comparison, pair);
        } else {
            hidden++;
            hidden_new += !pair->before;
            hidden_gone += !pair->after;
        }
    }
    if (!table.cells.count)
        table_footnote(&table, "no procedure changed");
    table_print(&table);
    if (hidden)
        table_footnote(&table, "%s more changed (%s new, %s gone); --limit 0 shows all",
                       format_count(hidden).text, format_count(hidden_new).text,
                       format_count(hidden_gone).text);
}

static void write_side(record_writer *out, const profile_procedure *p)
{
    const profile_procedure absent = {0};

    p = p ? p : &absent;
    records_integer(out, p->calls);
    records_number(out, p->self_seconds);
    records_number(out, p->open_self_seconds);
    records_number(out, p->inclusive_seconds);
}

static void write_rows(const loaded_run *before, const loaded_run *after,
                       const run_comparison *comparison, uint64_t limit, int format)
{
    record_writer out;

    records_open(&out, format);
    run_write_json(before, &out.json, "before");
    run_write_json(after, &out.json, "after");
    records_begin_rows(&out, "procedures",
                       "name,stable_id_hex,status,"
                       "before_calls,before_self_seconds,before_open_self_seconds,"
                       "before_inclusive_seconds,"
                       "after_calls,after_self_seconds,after_open_self_seconds,"
                       "after_inclusive_seconds,change,change_percent");
    for (size_t i = 0; i < rows_shown(limit, comparison->pairs.count); i++) {
        const procedure_pair *pair = &comparison->pairs.items[i];

        records_text(&out, pair_procedure(pair)->name);
        records_text(&out, pair_procedure(pair)->stable_id);
        records_text(&out, !pair->before ? "new" : !pair->after ? "gone" : "kept");
        write_side(&out, pair->before);
        write_side(&out, pair->after);
        records_number(&out, pair->change.after - pair->change.before);
        records_number(&out, change_fraction(pair->change) * 100);
    }
    records_close(&out);
}

void diff_print(const loaded_run *before, const loaded_run *after, const run_comparison *comparison,
                uint64_t limit, int format)
{
    if (format == FORMAT_TABLE) {
        print_heading(before, after, comparison);
        print_table(comparison, limit);
    } else {
        write_rows(before, after, comparison, limit, format);
    }
}
