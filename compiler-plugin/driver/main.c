/* nxcc, nxc++ and nxcl: Clang, with -profile. Built once for each, with its DRIVER_NAME and
 * DRIVER_MODE. */
#include "driver/build.h"
#include "driver/scratch.h"
#include "support/system.h"

#include <stdio.h>

static void print_setting(const char *key, const char *value)
{
    if (value)
        printf("%s=%s\n", key, value);
}

/* Prints as much as is known, also when something is wrong. */
static bool probe(const request *command, toolchain *tools, error_info *error)
{
    bool ok = toolchain_choose_route(tools, command, error);
    char *runtime = toolchain_runtime(tools, command->mode == MODE_CL);

    print_setting("nxprof_version", NXP_VERSION);
    print_setting("clang", tools->clang);
    print_setting("clang_folder", tools->clang_folder);
    if (tools->version)
        printf("clang_version=%u\n", tools->version);
    if (ok)
        print_setting("route", tools->route == ROUTE_PLUGIN ? "plugin" : "bitcode");
    print_setting("plugin", tools->plugin);
    print_setting("llvm_library", tools->llvm_library);
    print_setting("runtime", runtime);
    free(runtime);
    return ok;
}

static bool run(request *command, toolchain *tools, error_info *error)
{
    bool lost_flag = false;

    if (!toolchain_find_clang(tools, command, error))
        return false;
    if (command->probe)
        return probe(command, tools, error);
    if (request_has(command, "--help", "-help", "-?", NULL))
        return build_plain(command, tools, NULL, error) && fputs(flags_help, stdout) >= 0;
    if (!command->profile) {
        bool ok = build_plain(command, tools, &lost_flag, error);

        if (!lost_flag)
            return ok;
        command->profile = true;
    }
    return toolchain_choose_route(tools, command, error) && build_profiled(command, tools, error);
}

int main(int argc, char **argv)
{
    request command = {.mode = DRIVER_MODE};
    toolchain tools = {0};
    error_info error = {0};
    bool ok;

    program_start(DRIVER_NAME, &argc, &argv);
    ok = request_parse(&command, argc, argv, &error) && run(&command, &tools, &error);
    scratch_remove();
    toolchain_free(&tools);
    request_free(&command);
    return program_finish(ok, &error);
}
