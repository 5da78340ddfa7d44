/* nxprof diff: the command line of the comparison, and what it compares by default. */
#include "cli/commands.h"
#include "output/text/views/diff_view.h"
#include "support/file.h"

typedef struct {
    input_request both, before, after;
    procedure_filter filter;
    int measure; /* negative for the default */
    uint64_t limit;
    double fail_over_percent; /* negative for no gate */
} diff_request;

static bool check_distinct(const diff_request *request, const loaded_run *before,
                           const loaded_run *after, error_info *error)
{
    if (request->before.run || request->after.run || before->input.runs < 2 ||
        !file_is_same(before->input.path, after->input.path))
        return true;
    error_misuse(error, "BEFORE and AFTER are the same run of %s", before->input.path);
    return error_hint(error, "pick two with --before-run and --after-run");
}

static bool is_timed_throughout(const loaded_run *run)
{
    return health_has_traced_time(&run->health) && !run->health.counted_calls;
}

/* Running time, unless hooks that timed every call know more than a handful of samples do. */
static int default_measure(const loaded_run *before, const loaded_run *after)
{
    bool has_enough =
        before->profile.samples >= ENOUGH_SAMPLES && after->profile.samples >= ENOUGH_SAMPLES;

    if (before->profile.has_samples && after->profile.has_samples &&
        (has_enough || !is_timed_throughout(before) || !is_timed_throughout(after)))
        return MEASURE_RUNNING;
    return health_has_traced_time(&before->health) && health_has_traced_time(&after->health)
               ? MEASURE_SELF
               : MEASURE_CALLS;
}

/* Inclusive time is from samples wherever running time would be, and for code without hooks. */
static int choose_measure(const diff_request *request, const loaded_run *before,
                          const loaded_run *after)
{
    int usual = default_measure(before, after);

    if (request->measure < 0 || request->measure == MEASURE_WALL)
        return usual;
    if (request->measure != MEASURE_INCLUSIVE || !before->profile.has_samples ||
        !after->profile.has_samples)
        return request->measure;

    const profile_procedure *named = filter_first(&request->filter, &after->profile);
    named = named ? named : filter_first(&request->filter, &before->profile);
    return usual == MEASURE_RUNNING ||
                   (filter_is_set(&request->filter) && named && !named->has_calls)
               ? MEASURE_BENEATH
               : MEASURE_INCLUSIVE;
}

static bool check_wall(const diff_request *request, const loaded_run *run, error_info *error)
{
    if (request->measure != MEASURE_WALL)
        return true;
    if (filter_is_set(&request->filter) || request->both.thread) {
        error_misuse(error, "only a whole run has an elapsed time, so --by wall takes no filter");
        return error_hint(error, "for one procedure, use --by inclusive --name NAME");
    }
    return !isnan(run->extent.elapsed_seconds) ||
           error_set(error, "%s does not say how long it ran", run->input.path);
}

static bool check_measure(const loaded_run *run, int measure, error_info *error)
{
    time_kind time;

    if (measure != MEASURE_CALLS)
        return run_choose_time(run, (int)measure_time(measure), &time, error);
    if (run->health.traces)
        return true;
    error_set(error, "%s holds no trace, so it has no counts", run->input.path);
    return error_hint(error, "build with -profile, or take samples of both runs");
}

static void add_notes(const diff_request *request, int measure, loaded_run *before,
                      loaded_run *after)
{
    bool is_running = measure_is_sampled(measure);

    if (printing_for_people()) {
        health_focus(&before->health, measure_time(measure));
        health_focus(&after->health, measure_time(measure));
    }
    if (is_timed_throughout(before) != is_timed_throughout(after) && !measure_is_heap(measure))
        health_add_note(&after->health, "mixed_modes", true,
                        "only one of the two runs left calls untimed, so times are not comparable");
    if (request->measure < 0 && !is_running &&
        (before->profile.has_samples || after->profile.has_samples))
        health_add_note(&after->health, "running_not_compared", false,
                        "a run has too few samples or none, so this does not compare running time");
}

static bool make_comparison(run_comparison *comparison, const procedure_filter *filter,
                            error_info *error)
{
    const run_profile *before = &comparison->before->profile, *after = &comparison->after->profile;

    comparison_make(comparison, filter);
    if (!comparison->pairs.count && filter_is_set(filter))
        return filter_fail(filter, filter_first(filter, before) ? before : after, error);
    return query_check(error);
}

static bool compare(const diff_request *request, loaded_run *before, loaded_run *after,
                    error_info *error)
{
    int measure = choose_measure(request, before, after);
    run_comparison comparison = {.before = before, .after = after, .measure = measure};
    bool is_filtered = filter_is_set(&request->filter);
    bool by_wall = request->measure == MEASURE_WALL;
    bool ok = check_wall(request, before, error) && check_wall(request, after, error) &&
              check_measure(before, measure, error) && check_measure(after, measure, error) &&
              make_comparison(&comparison, &request->filter, error);

    if (ok) {
        add_notes(request, measure, before, after);
        diff_print(&comparison, by_wall, limit_or_default(request->limit, TABLE_ROWS));
        run_print_notes(&before->health, "before");
        run_print_notes(&after->health, "after");

        gate_request gate = {.limit_percent = request->fail_over_percent,
                             .is_filtered = is_filtered,
                             .judges_total = !by_wall,
                             .judges_elapsed = by_wall || (request->measure < 0 && !is_filtered &&
                                                           !request->both.thread)};
        ok = gate.limit_percent < 0 || diff_check_gate(&comparison, &gate, error);
    }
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

bool command_diff(running_command *command, error_info *error)
{
    diff_request request = {.measure = -1, .limit = OPTION_UNSET, .fail_over_percent = -1};
    const option_spec options[] = {
        INPUT_OPTIONS(&request.both),
        {"before-run", "NAME", "the same, for BEFORE alone", .text = &request.before.run},
        {"after-run", "NAME", "the same, for AFTER alone", .text = &request.after.run},
        {"by", MEASURE_NAMES, "what to compare (default: wall, and running or else self)",
         .choice = &request.measure},
        {"fail-over", "PERCENT", "exit with 1 unless the growth is shown to be this or less",
         .number = &request.fail_over_percent},
        LIMIT_OPTION(&request.limit),
        PROCEDURE_FILTER_OPTIONS(&request.filter),
        INPUT_THREAD_OPTION(&request.both),
        FORMAT_OPTION,
        SHORT_NAMES_OPTION,
        {0}};
    const command_spec spec = {
        .operands = "BEFORE AFTER",
        .summary = "Shows how time and calls changed, procedure by procedure.\n"
                   "Each input is a trace, a directory of traces, or a database.",
        .example = "nxprof diff old-traces new-traces --fail-over 10\n"
                   "nxprof diff ci.sqlite ci.sqlite --before-run monday --after-run tuesday",
        .options = options};
    loaded_run before = {0}, after = {0};
    bool ok =
        command_parse(command, spec, error) &&
        load_side(&request.both, request.before, command->operands.items[0], &before, error) &&
        load_side(&request.both, request.after, command->operands.items[1], &after, error) &&
        check_distinct(&request, &before, &after, error) &&
        compare(&request, &before, &after, error);

    run_close(&before);
    run_close(&after);
    filter_free(&request.filter);
    return ok;
}
