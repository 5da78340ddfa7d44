/* The portable half of launching: finding the program, and the diagnostics around it. */
#include "support/process.h"

#include "support/file.h"
#include "support/launch_log.h"
#include "support/path.h"
#include "support/platform.h"
#include "support/system.h"

#include <stdlib.h>

static bool find_program(const char *name, char **program, error_info *error)
{
    char *found = path_find_program(name);

    if (!found && path_name(name) == name)
        return error_set(error, "cannot run %s: it is not on PATH", name);
    if (!found)
        return error_set(error, "cannot run %s: %s", name,
                         file_exists(name) ? "it is not executable" : "there is no such file");
    /* The child may start in another folder. */
    *program = platform_full_path(found);
    free(found);
    return true;
}

bool process_run(const process_options *options, process_result *result, error_info *error)
{
    uint64_t start_ns = clock_monotonic_ns();
    char *program = NULL;

    *result = (process_result){0};
    fflush(NULL);
    bool ok = find_program(options->arguments->items[0], &program, error) &&
              platform_run(program, options, result, error);
    if (ok)
        launch_log_ended(result, (clock_monotonic_ns() - start_ns) / 1000000);
    else
        launch_log_failed(options, error->message);
    free(program);
    return ok;
}
