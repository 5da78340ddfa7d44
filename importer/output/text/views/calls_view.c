/* Prints the spread of one subject's calls. CSV has the slowest calls alone. */
#include "output/text/views/call_text.h"

#include "output/text/summary.h"
#include "support/memory.h"

#define RANGE_FIELDS "from_seconds,to_seconds,calls,average_seconds,max_seconds"

static const struct {
    const char *name, *field;
    double fraction;
} percentiles[] = {
    {"median", "p50_seconds", 0.5}, {"p90", "p90_seconds", 0.9}, {"p99", "p99_seconds", 0.99}};

static double mean_seconds(double total_ns, int64_t calls)
{
    return calls ? total_ns / 1e9 / (double)calls : NAN;
}

static void print_heading(const call_subject *subject, const call_spread *spread)
{
    const profile_procedure *procedure = subject->procedure;

    style_printf(STYLE_BOLD, "%s", procedure ? calls_short_name(procedure) : LOOP_FRAMES_NAME);
    printf(": %s", format_counted(spread->calls, subject_noun(subject)).text);
    if (procedure && procedure->is_counted)
        printf(" timed, of %s", format_count(procedure->calls).text);
    style_printf(STYLE_PLAIN, "\n");
    if (!spread->calls)
        return;
    printf("traced time%s: shortest %s",
           procedure && procedure->is_counted ? " of those alone" : "",
           format_seconds(ns_to_seconds(spread->shortest_ns)).text);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        printf(", %s %s", percentiles[i].name,
               format_seconds(spread_percentile_ns(spread, percentiles[i].fraction) / 1e9).text);
    printf(", longest %s\n", format_seconds(ns_to_seconds(spread->longest_ns)).text);
}

static void write_summary(const call_subject *subject, const call_spread *spread, json_writer *json)
{
    const profile_procedure *procedure = subject->procedure;

    run_write_json(subject->run, json, "run");
    json_text(json, "name", procedure ? procedure->label : LOOP_FRAMES_NAME);
    json_integer(json, "timed_calls", spread->calls);
    json_integer(json, "untimed_calls",
                 procedure && procedure->is_counted ? procedure->untimed_calls : spread->cut_calls);
    json_number(json, "min_seconds", spread->calls ? ns_to_seconds(spread->shortest_ns) : NAN);
    json_number(json, "average_seconds", mean_seconds(spread->total_ns, spread->calls));
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        json_number(json, percentiles[i].field,
                    spread_percentile_ns(spread, percentiles[i].fraction) / 1e9);
    json_number(json, "max_seconds", spread->calls ? ns_to_seconds(spread->longest_ns) : NAN);
}

static void put_range(sheet *out, const spread_range *range)
{
    sheet_seconds(out, "from_seconds", ns_to_seconds(range->from_ns));
    sheet_seconds(out, "to_seconds", ns_to_seconds(range->to_ns));
    sheet_count(out, "calls", range->calls);
    sheet_seconds(out, "average_seconds", mean_seconds(range->total_ns, range->calls));
    sheet_seconds(out, "max_seconds", range->calls ? ns_to_seconds(range->longest_ns) : NAN);
}

static void print_spread(const call_spread *spread, const char *plural)
{
    const sheet_column columns[] = {{"lasting from", "from_seconds", 0},
                                    {"to", "to_seconds", 0},
                                    {plural, "calls", 0},
                                    {"share", "share", 0},
                                    {"", "bar", 1},
                                    {0}};
    sheet out;

    sheet_begin_extra(&out, "spread", RANGE_FIELDS, columns);
    FOR_EACH (const spread_range, range, &spread->by_duration) {
        if (!range->calls && printing_for_people())
            continue;
        put_range(&out, range);
        sheet_number(&out, "share", UNIT_SHARE, (double)range->calls / (double)spread->calls);
        sheet_end_row(&out);
    }
    sheet_end(&out);
}

static void print_course(const call_spread *spread, const char *plural)
{
    const sheet_column columns[] = {{"starting from", "start", 0},  {plural, "calls", 0},
                                    {"mean", "average_seconds", 0}, {"longest", "max_seconds", 0},
                                    {"", "length", DIM | 1},        {0}};
    int64_t step_ns = (spread->last_start_ns - spread->first_start_ns) / 10;
    sheet out;

    sheet_begin_extra(&out, "course", RANGE_FIELDS, columns);
    FOR_EACH (const spread_range, range, &spread->by_start) {
        put_range(&out, range);
        sheet_printf(&out, "start", UNIT_WORD, "%s",
                     calls_format_moment(range->from_ns, step_ns).text);
        sheet_number(&out, "length", UNIT_BAR,
                     (double)range->longest_ns / fmax((double)spread->longest_ns, 1));
        sheet_end_row(&out);
    }
    sheet_end(&out);
}

static void print_slowest(const call_subject *subject, const call_spread *spread)
{
    const char *noun = subject_noun(subject);
    const sheet_column columns[] = {{"slowest", "inclusive_seconds", 0},
                                    {"self", "self_seconds", 1},
                                    {noun, "call", 0},
                                    {"start", "start", 0},
                                    {"thread", "thread", 0},
                                    {0}};
    sheet out;

    sheet_begin(&out, "slowest", "call,start_seconds,inclusive_seconds,self_seconds,thread,cut_off",
                columns);
    FOR_EACH (const subject_call, call, &spread->slowest) {
        int64_t step_ns = spread->slowest.items[spread->slowest.count - 1].duration_ns;
        const char *sign = call->is_cut ? "≥" : NULL;
        size_t kept = kept_count();

        sheet_integer(&out, "call", call->place.number);
        sheet_seconds(&out, "start_seconds", ns_to_seconds(call->start_ns));
        sheet_printf(&out, "start", UNIT_WORD, "%s",
                     calls_format_moment(call->start_ns, step_ns).text);
        sheet_seconds(&out, "inclusive_seconds", ns_to_seconds(call->duration_ns))->sign = sign;
        sheet_seconds(&out, "self_seconds", ns_to_seconds(call->self_ns))->sign = sign;
        sheet_name(&out, "thread", NULL, subject_read_thread(subject->run, call->thread_id).label,
                   NULL);
        sheet_integer(&out, "cut_off", call->is_cut);
        sheet_end_row(&out);
        kept_truncate(kept);
    }
    sheet_end(&out);
    sheet_footnote("`nxprof why` explains the slowest, or with --call N that %s", noun);
}

void calls_print(const call_subject *subject, const call_spread *spread)
{
    const char *plural = subject->procedure ? "calls" : "frames";

    if (printing_for_people())
        print_heading(subject, spread);
    else
        write_summary(subject, spread, sheet_json());
    if (spread->calls > 1 || !printing_for_people()) {
        print_spread(spread, plural);
        print_course(spread, plural);
    }
    print_slowest(subject, spread);
}
