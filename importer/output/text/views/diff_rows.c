/* A comparison as CSV or JSON, with every pair. The last fields come only with margins. */
#include "output/text/views/diff_view.h"

#include "output/text/records.h"
#include "output/text/summary.h"

#define TRACED_FIELDS                                                                              \
    "name,stable_id_hex,status,before_calls,before_self_seconds,before_open_self_seconds,"         \
    "before_inclusive_seconds,after_calls,after_self_seconds,after_open_self_seconds,"             \
    "after_inclusive_seconds,change,change_percent"
#define MARGIN_FIELDS                                                                              \
    ",module_name,before_running_seconds,after_running_seconds,margin,is_noise"                    \
    ",before_inclusive_running_seconds,after_inclusive_running_seconds"

static void write_side(record_writer *out, const loaded_run *run, const profile_procedure *p)
{
    const profile_procedure absent = {.has_calls = true};
    double runs = (double)run->health.repetitions;
    double scale = health_has_traced_time(&run->health) ? 1 / runs : NAN;

    p = p ? p : &absent;
    if (!p->has_calls) {
        records_skip(out, 4);
        return;
    }
    records_number(out, (double)p->calls / runs);
    records_number(out, p->self_seconds * scale);
    records_number(out, p->open_self_seconds * scale);
    records_number(out, p->inclusive_seconds * scale);
}

static bool is_known(const run_comparison *comparison, const procedure_pair *pair)
{
    return comparison->measure == MEASURE_CALLS || measure_is_sampled(comparison->measure) ||
           !((pair->before && pair->before->is_counted) ||
             (pair->after && pair->after->is_counted));
}

static void write_totals(const run_comparison *comparison, const compared_total *judged,
                         json_writer *json)
{
    static const char *const measures[] = {"self",    "inclusive", "calls",
                                           "running", "wall",      "inclusive"};
    const compared_total *elapsed = &comparison->elapsed;
    measured_change processor =
        comparison_per_run(comparison, comparison->before->extent.processor_seconds,
                           comparison->after->extent.processor_seconds);

    json_text(json, "by", measures[judged->measure]);
    json_number(json, "change", judged->change.after - judged->change.before);
    json_number(json, "margin", judged->margin);
    json_text(json, "rows_by", measures[comparison->measure]);
    json_text(json, "rows_from", measure_is_sampled(comparison->measure) ? "samples" : "traces");
    json_number(json, "elapsed_change", elapsed->change.after - elapsed->change.before);
    json_number(json, "elapsed_margin", elapsed->margin);
    json_number(json, "processor_change", processor.after - processor.before);
}

static void write_inclusive_running(record_writer *out, const loaded_run *run,
                                    const profile_procedure *p)
{
    double seconds = p ? p->inclusive_running_seconds / (double)run->health.repetitions : 0;

    records_number(out, run->profile.has_samples ? seconds : NAN);
}

void diff_write_rows(const run_comparison *comparison, bool by_wall, uint64_t limit, int format)
{
    const loaded_run *before = comparison->before, *after = comparison->after;
    bool has_margins = before->profile.has_samples || after->profile.has_samples ||
                       comparison_is_repeated(comparison);
    record_writer out;

    records_open(&out, format);
    run_write_json(before, &out.json, "before");
    run_write_json(after, &out.json, "after");
    write_totals(comparison, by_wall ? &comparison->elapsed : &comparison->total, &out.json);
    records_begin_rows(&out, "procedures",
                       has_margins ? TRACED_FIELDS MARGIN_FIELDS : TRACED_FIELDS);
    for (size_t i = 0; i < rows_shown(limit, comparison->pairs.count); i++) {
        const procedure_pair *pair = &comparison->pairs.items[i];
        measured_change change =
            is_known(comparison, pair) ? pair->change : (measured_change){NAN, NAN};
        measured_change running = pair_measure(comparison, pair, MEASURE_RUNNING);

        records_text(&out, pair_procedure(pair)->name);
        records_text(&out, procedure_id(pair_procedure(pair)));
        records_text(&out, !pair->before ? "new" : !pair->after ? "gone" : "kept");
        write_side(&out, before, pair->before);
        write_side(&out, after, pair->after);
        records_number(&out, change.after - change.before);
        records_number(&out, change_fraction(change) * 100);
        if (!has_margins)
            continue;
        records_text(&out, pair_procedure(pair)->module_name);
        records_number(&out, before->profile.has_samples ? running.before : NAN);
        records_number(&out, after->profile.has_samples ? running.after : NAN);
        records_number(&out, pair->margin);
        if (isnan(pair->margin + change.after))
            records_skip(&out, 1);
        else
            records_integer(&out, fabs(change.after - change.before) <= pair->margin);
        write_inclusive_running(&out, before, pair->before);
        write_inclusive_running(&out, after, pair->after);
    }
    records_close(&out);
}
