/* nxprof path: the command line of the critical path. */
#include "cli/calls_request.h"
#include "cli/commands.h"
#include "output/text/views/waits_view.h"
#include "support/memory.h"

/* Starts as {0}. */
typedef struct {
    run_schedule schedule;
    critical_path path;
    char *subject;
} walked_path;

static bool walk_run(calls_request *asked, walked_path *walked, error_info *error)
{
    asked->request.path = asked->operands.items[0];
    asked->request.needs_calls = true;
    if (!run_load(&asked->request, &asked->run, error) ||
        !schedule_load(&asked->run, true, &walked->schedule, error))
        return false;
    path_walk_run(&walked->path, &walked->schedule);
    walked->subject = text_copy(run_title(&asked->run));
    if (walked->path.elapsed_ns)
        return true;
    error_set(error, "%s has no thread with measured times%s, so it has no path",
              asked->request.path, asked->run.input.windowed ? " in that window" : "");
    return error_hint(error, "`nxprof record` records the waits and the samples that it needs");
}

static bool walk_call(calls_request *asked, uint64_t number, walked_path *walked, error_info *error)
{
    if (!calls_request_load(asked, 1, error))
        return false;

    subject_call call = asked->spread.slowest.items[0];

    if ((number != OPTION_UNSET &&
         !spread_find_call(&asked->subject, &asked->spread, number, &call, error)) ||
        !schedule_load(&asked->run, true, &walked->schedule, error))
        return false;

    const schedule_thread *thread = map_get(&walked->schedule.traced, (uint64_t)call.thread_id);
    char *name = calls_short_name(asked->subject.procedure);

    walked->subject =
        text_format("%s %lld%s%s", subject_noun(&asked->subject), (long long)call.place.number,
                    asked->subject.procedure ? " of " : "", asked->subject.procedure ? name : "");
    free(name);
    if (!thread || (call.is_cut && !call.duration_ns))
        return error_set(error, "%s has no recorded start or end, so it has no path",
                         walked->subject);
    path_walk(&walked->path, thread, call.start_ns, call.end_ns);
    return true;
}

bool command_path(int argc, char **argv, error_info *error)
{
    calls_request asked = {0};
    uint64_t number = OPTION_UNSET, limit = OPTION_UNSET;
    const option_spec options[] = {
        {"call", "N", "take NAME's call with this number (default: the slowest)", .count = &number},
        LIMIT_OPTION(&limit),
        CALLS_REQUEST_OPTIONS(&asked),
        {0}};
    const command_spec command = {
        .name = "nxprof path",
        .operands = "INPUT [NAME]",
        .summary =
            "Shows the critical path, across threads, of the run or of one call." SUBJECT_HELP,
        .example = "nxprof path traces\nnxprof path traces nxp_frame --call 412",
        .options = options,
        .min_operands = 1,
        .max_operands = 2};
    walked_path walked = {0};
    time_tally tally = {0};
    bool ok = options_parse(&command, argc, argv, &asked.operands, error);

    if (ok && asked.operands.count == 1 && number != OPTION_UNSET)
        ok = error_misuse(error, "--call needs a NAME");
    ok =
        ok &&
        (asked.operands.count == 1 ? walk_run(&asked, &walked, error)
                                   : walk_call(&asked, number, &walked, error)) &&
        tally_legs(&walked.schedule, walked.path.legs.items, walked.path.legs.count, &tally, error);
    if (ok) {
        health_focus(&asked.run.health, asked.run.profile.has_samples ? TIME_RUNNING : TIME_TRACED);
        schedule_add_notes(&walked.schedule, &asked.run.health);
        path_print(&walked.schedule, walked.subject, &walked.path, &tally,
                   limit_or_default(limit, TABLE_ROWS));
        run_print_notes(&asked.run.health, NULL);
    }
    ARRAY_FREE(&tally);
    free(walked.subject);
    path_free(&walked.path);
    schedule_free(&walked.schedule);
    calls_request_free(&asked);
    return ok;
}
