/* A run that did less work looks faster. So the gate passes only on evidence: both runs are whole,
 * and measured all of what is compared. */
#include "cli/nxprof/diff_gate.h"

#include "analysis/quantity.h"
#include "cli/nxprof/diff_view.h"

#define CANNOT_JUDGE ", so the gate cannot judge"

/* A margin above this fraction of the total would hide too much for a pass to mean anything. */
static const double widest_margin = 0.5;

/* Allows for the rounding of sums, so that growth of exactly the limit passes. */
static const double gate_slack_percent = 1e-9;

static bool is_mostly_untimed(const profile_procedure *p)
{
    return p && p->untimed_calls + p->open_frames >= p->calls - p->untimed_calls;
}

/* A call without a duration adds no inclusive time, however long it ran. */
static bool check_inclusive(const run_comparison *comparison, error_info *error)
{
    const procedure_pair *pair = comparison->pairs.items;

    if (comparison->pairs.count != 1) {
        error_misuse(error, "inclusive times overlap, so their gate needs exactly one procedure");
        return error_hint(error, "pick it with --name");
    }
    if (!is_mostly_untimed(pair->before) && !is_mostly_untimed(pair->after))
        return true;
    error_set(error,
              "half or more of the calls of %s are open or untimed, so the gate cannot judge",
              pair_procedure(pair)->label);
    return error_hint(error, "gate a procedure whose calls return and are timed, or use --by self");
}

/* The time of a call that was only counted is in its caller's, so only the sum of all is whole. */
static bool check_timed(const run_comparison *comparison, bool is_filtered, error_info *error)
{
    bool is_self = comparison->measure == MEASURE_SELF;

    for (size_t i = 0; i < 2 * comparison->pairs.count && (is_filtered || !is_self); i++) {
        const procedure_pair *pair = &comparison->pairs.items[i / 2];
        const profile_procedure *p = i % 2 ? pair->before : pair->after;

        if (p && (p->is_counted || (p->holds_counted && is_self))) {
            error_set(error, "%s %s calls that were only counted" CANNOT_JUDGE, p->label,
                      p->is_counted ? "has" : "makes");
            return error_hint(error,
                              "record with samples and use --by running, or use --mode full");
        }
    }
    return true;
}

static bool check_whole(const loaded_run *run, int measure, error_info *error)
{
    const run_health *health = &run->health;
    const char *fault = NULL;

    if (health->misses_calls)
        fault = "misses calls";
    else if (health->flight_traces)
        fault = "holds only the latest calls";
    else if (measure == MEASURE_RUNNING && health->misses_samples)
        fault = "misses samples";
    else if (measure != MEASURE_RUNNING && measure != MEASURE_CALLS && health->has_switched_stacks)
        fault = "switched stacks by hand";
    if (!fault && !health->bad_ending)
        return true;
    error_set(error, "%s %s%s%s" CANNOT_JUDGE, run->input.path,
              health->bad_ending ? health->bad_ending : "",
              health->bad_ending && fault ? " and " : "", fault ? fault : "");
    return error_hint(error, "capture it again");
}

static bool check_runs(const run_comparison *comparison, error_info *error)
{
    const loaded_run *before = comparison->before, *after = comparison->after;
    bool has_calls = after->profile.calls || after->health.open_frames;

    if (!check_whole(after, comparison->measure, error) ||
        !check_whole(before, comparison->measure, error))
        return false;
    for (size_t i = 0; i < after->health.exit_codes.count; i++) {
        uint32_t code = after->health.exit_codes.items[i];

        if (health_has_exit_code(&before->health, code))
            continue;
        error_set(error, "only %s ended with exit code %s" CANNOT_JUDGE, after->input.path,
                  format_exit_code(code).text);
        return error_hint(error, "it may have given up early: compare runs that end alike");
    }
    if (!has_calls && (comparison->measure != MEASURE_RUNNING || before->profile.calls)) {
        error_set(error, "%s holds no calls" CANNOT_JUDGE, after->input.path);
        return error_hint(error, "check that the capture was started");
    }
    return true;
}

static bool check_growth(const run_comparison *comparison, double limit_percent, error_info *error)
{
    measured_change total = comparison->total;
    double margin = comparison->total_margin, limit = (limit_percent + gate_slack_percent) / 100;
    bool is_over = change_fraction(total) > limit;
    bool is_excused = comparison_is_repeated(comparison) && change_is_noise(total, margin);
    bool is_blind =
        margin > widest_margin * total.before && total.after + margin > total.before * (1 + limit);
    byte_buffer text = {0};
    bool ok = true;

    diff_append_total(&text, comparison);
    if (is_over && !is_excused) {
        ok = error_set(error, "%s, which is over the limit of %g%%", text.data, limit_percent);
    } else if (is_blind ||
               (comparison->measure == MEASURE_RUNNING && total.before + total.after == 0)) {
        ok = error_set(error, "%s, which rests on too few samples or runs" CANNOT_JUDGE, text.data);
        error_hint(error, "record longer runs, or more of them with --repeat");
    } else if (is_over) {
        warning_print("the growth is over the limit of %g%%, but within the noise: more runs with "
                      "`nxprof record --repeat` would tell",
                      limit_percent);
    }
    buffer_free(&text);
    return ok;
}

bool diff_check_gate(const run_comparison *comparison, bool is_filtered, double limit_percent,
                     error_info *error)
{
    bool is_traced =
        comparison->measure == MEASURE_SELF || comparison->measure == MEASURE_INCLUSIVE;

    return (comparison->measure != MEASURE_INCLUSIVE || check_inclusive(comparison, error)) &&
           check_runs(comparison, error) &&
           (!is_traced || check_timed(comparison, is_filtered, error)) &&
           check_growth(comparison, limit_percent, error);
}
