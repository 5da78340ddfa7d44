/* nxprof diff: the command line of the comparison, and the regression gate. */
#include "cli/nxprof/commands.h"
#include "cli/nxprof/diff_view.h"
#include "cli/nxprof/shared_options.h"
#include "support/file.h"

typedef struct {
    input_request both, before, after;
    procedure_filter filter;
    int measure, format;
    uint64_t limit;
    double fail_over_percent; /* negative for no gate */
} diff_request;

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

static bool check_gate(const loaded_run *before, const loaded_run *after,
                       const run_comparison *comparison, double limit_percent, error_info *error)
{
    if (comparison->measure == MEASURE_INCLUSIVE && !check_inclusive(comparison, error))
        return false;
    if (before->health.misses_calls || after->health.misses_calls) {
        error_set(error, "%s misses calls, so the gate cannot judge",
                  (after->health.misses_calls ? after : before)->input.path);
        return error_hint(error, "capture it again");
    }
    if (!after->profile.calls && !after->health.open_frames) {
        error_set(error, "%s holds no calls, so the gate cannot judge", after->input.path);
        return error_hint(error, "check that the capture was started");
    }
    if (change_fraction(comparison->total) * 100 <= limit_percent + gate_slack_percent)
        return true;

    byte_buffer total = {0};
    diff_append_total(&total, comparison);
    error_set(error, "%s, which is over the limit of %g%%", buffer_text(&total), limit_percent);
    buffer_free(&total);
    return false;
}

static bool check_distinct(const diff_request *request, const loaded_run *before,
                           const loaded_run *after, error_info *error)
{
    if (request->before.run || request->after.run || before->input.runs < 2 ||
        !file_is_same(before->input.path, after->input.path))
        return true;
    error_misuse(error, "BEFORE and AFTER are the same run of %s", before->input.path);
    return error_hint(error, "pick two with --before-run and --after-run");
}

static bool compare(const diff_request *request, loaded_run *before, loaded_run *after,
                    error_info *error)
{
    run_comparison comparison = {.measure = request->measure};

    comparison_make(&before->profile, &after->profile, &request->filter, &comparison);
    if (!comparison.pairs.count && filter_is_set(&request->filter))
        return filter_fail(&request->filter, &after->profile, error);
    if (!before->health.counted_calls != !after->health.counted_calls)
        health_add_note(&after->health, "mixed_modes", true,
                        "only one of the two runs left calls untimed, so times are not comparable");
    diff_print(before, after, &comparison,
               limit_or_default(request->limit, request->format, TABLE_ROWS), request->format);
    health_print(&before->health, "before");
    health_print(&after->health, "after");

    bool ok = request->fail_over_percent < 0 ||
              check_gate(before, after, &comparison, request->fail_over_percent, error);
    ARRAY_FREE(&comparison.pairs);
    return ok;
}

static bool load_side(const input_request *both, input_request side, const char *path,
                      loaded_run *run, error_info *error)
{
    side.path = path;
    side.run = side.run ? side.run : both->run;
    side.thread = both->thread;
    return run_load(&side, run, error);
}

bool command_diff(int argc, char **argv, error_info *error)
{
    diff_request request = {.limit = OPTION_UNSET, .fail_over_percent = -1};
    const option_spec options[] = {
        INPUT_RUN_OPTION(&request.both),
        {"before-run", "NAME", "the same, for BEFORE alone", .text = &request.before.run},
        {"after-run", "NAME", "the same, for AFTER alone", .text = &request.after.run},
        {"by", MEASURE_NAMES, "what to compare (default: self)", .choice = &request.measure},
        {"fail-over", "PERCENT", "exit with 1 if the total grew by more than this",
         .number = &request.fail_over_percent},
        LIMIT_OPTION(&request.limit),
        PROCEDURE_FILTER_OPTIONS(&request.filter),
        INPUT_THREAD_OPTION(&request.both),
        FORMAT_OPTION(&request.format),
        {0}};
    const command_spec command = {
        .name = "nxprof diff",
        .operands = "BEFORE AFTER",
        .summary = "Shows how time and calls changed, procedure by procedure.\n"
                   "Each input is a trace, a directory of traces, or a database.",
        .example = "nxprof diff old-traces new-traces --fail-over 10\n"
                   "nxprof diff ci.sqlite ci.sqlite --before-run monday --after-run tuesday",
        .options = options,
        .min_operands = 2,
        .max_operands = 2};
    string_list operands = {0};
    loaded_run before = {0}, after = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error) &&
              load_side(&request.both, request.before, operands.items[0], &before, error) &&
              load_side(&request.both, request.after, operands.items[1], &after, error) &&
              check_distinct(&request, &before, &after, error) &&
              compare(&request, &before, &after, error);

    run_close(&before);
    run_close(&after);
    filter_free(&request.filter);
    strings_free(&operands);
    return ok;
}
