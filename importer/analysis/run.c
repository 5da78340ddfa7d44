/* Loads a run, and names it. */
#include "analysis/run.h"

#include "support/path.h"

bool run_load(const input_request *request, loaded_run *run, error_info *error)
{
    return input_open(request, &run->input, error) &&
           health_load(&run->input, &run->health, error) &&
           profile_load(&run->input, &run->profile, error);
}

void run_close(loaded_run *run)
{
    profile_free(&run->profile);
    health_free(&run->health);
    input_close(&run->input);
}

const char *run_title(const loaded_run *run)
{
    const char *name = run->input.run_name;

    return path_is_absolute(name) && *path_name(name) ? path_name(name) : name;
}
