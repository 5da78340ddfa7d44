/* nxctl on Linux: runs nxctl.exe with the Wine and the prefix that `nxprof record` uses. */
#include "cli/host/sampler.h"
#include "support/system.h"

#include <unistd.h>

static bool launch(int argc, char **argv, error_info *error)
{
    string_list arguments = {0}, variables = {0};

    if (sampler_prepare_nxctl(&arguments, &variables, error)) {
        for (int i = 1; i < argc; i++)
            strings_add(&arguments, argv[i]);
        for (size_t i = 0; i < variables.count; i++)
            putenv(variables.items[i]);
        execv(arguments.items[0], arguments.items);
        error_errno(error, "cannot run %s", arguments.items[0]);
    }
    strings_free(&variables);
    strings_free(&arguments);
    return false;
}

int main(int argc, char **argv)
{
    error_info error = {0};

    program_start("nxctl", &argc, &argv);
    return program_finish(launch(argc, argv, &error), &error);
}
