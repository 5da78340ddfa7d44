/* Loads a run, and names it. */
#include "analysis/run.h"

#include "analysis/health/health_images.h"
#include "support/path.h"

/* The samples of a run that is briefer than both are mostly of the loader. */
enum { BRIEF_SAMPLES = 30 };
static const double brief_seconds = 0.25;

bool run_load(const input_request *request, loaded_run *run, error_info *error)
{
    return input_open(request, &run->input, error) &&
           profile_load(&run->input, &run->profile, error) &&
           extent_load(&run->input, &run->extent, error) &&
           health_load(&run->input, &run->profile, &run->health, error) &&
           health_check_images(&run->input, &run->health, error) &&
           health_check_samples(&run->input, &run->profile, &run->health, error) &&
           health_check_agreement(&run->input, &run->profile, &run->health, error);
}

time_kind run_leading_time(const loaded_run *run)
{
    const run_profile *profile = &run->profile;
    bool is_brief = profile->samples < BRIEF_SAMPLES &&
                    profile->running_seconds + profile->waiting_seconds < brief_seconds;
    bool is_timed = health_has_traced_time(&run->health) && !run->health.counted_calls;

    return profile->has_samples && !(is_brief && is_timed) ? TIME_RUNNING : TIME_TRACED;
}

bool run_choose_time(const loaded_run *run, int wanted, time_kind *time, error_info *error)
{
    *time = wanted < 0 ? run_leading_time(run) : (time_kind)wanted;
    if (*time != TIME_TRACED && !run->profile.has_samples) {
        error_set(error, "%s has no samples, so it has no running or waiting time",
                  run->input.path);
        return error_hint(error, SAMPLES_HINT);
    }
    if (wanted == TIME_TRACED && !health_has_traced_time(&run->health))
        return run_fail_untimed(run, error);
    return true;
}

bool run_fail_untimed(const loaded_run *run, error_info *error)
{
    error_set(error, "%s has no traced times or stacks: %s", run->input.path,
              run->health.traces ? "count mode only counts calls" : "it holds no trace");
    return error_hint(error, "record with --mode full%s",
                      run->profile.has_samples ? ", or use its running time" : ", or with samples");
}

void run_close(loaded_run *run)
{
    profile_free(&run->profile);
    extent_free(&run->extent);
    health_free(&run->health);
    input_close(&run->input);
}

const char *run_title(const loaded_run *run)
{
    const char *name = run->input.run_name;

    return path_is_absolute(name) && *path_name(name) ? path_name(name) : name;
}
