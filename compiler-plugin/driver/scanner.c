/* Stands in for clang-scan-deps, which CMake runs on every C++20 source:
 *
 *     clang-scan-deps OPTION... -- COMPILER ARGUMENT...
 *
 * The real one parses that command itself, so it knows neither our flags nor the drivers' defaults.
 * This gives it the Clang command that a driver would run, and any other compiler's unchanged. */
#include "driver/compose.h"
#include "driver/launch.h"
#include "driver/scratch.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

static bool is_driver_name(const char *path, driver_mode *mode)
{
    static const char *const names[] = {
        [MODE_C] = "nxcc", [MODE_CXX] = "nxc++", [MODE_CL] = "nxcl"};
    char *stem = path_stem(path);
    size_t i = 0;

    while (i < COUNT_OF(names) && !text_equal_nocase(stem, names[i]))
        i++;
    free(stem);
    if (i < COUNT_OF(names))
        *mode = (driver_mode)i;
    return i < COUNT_OF(names);
}

static bool is_driver(const char *word, driver_mode *mode)
{
    char *target = path_resolve(word);
    bool found = is_driver_name(word, mode) || (target && is_driver_name(target, mode));

    free(target);
    return found;
}

/* Steps over a launcher, as in CXX="ccache nxc++". */
static int compiler_index(int argc, char **argv, int first)
{
    char *second = first + 1 < argc ? path_find_program(argv[first + 1]) : NULL;
    int index = first + (second != NULL);

    free(second);
    return index;
}

static bool scan(int argc, char **argv, request *command, toolchain *tools, error_info *error)
{
    string_list arguments = {0}, extra = {0};
    int first = 1, compiler;
    bool driver, ok = false;

    while (first < argc && strcmp(argv[first++], "--") != 0) {
    }
    compiler = compiler_index(argc, argv, first);
    driver = compiler < argc && is_driver(argv[compiler], &command->mode);
    if (driver && !request_parse(command, argc - compiler, argv + compiler, error))
        goto done;
    if (!driver && compiler < argc)
        command->clang = text_copy(argv[compiler]);
    if (!toolchain_find_clang(tools, command, error) || !toolchain_find_scanner(tools, error))
        goto done;
    strings_add(&arguments, tools->scanner);
    for (int i = 1; i < (driver ? first : argc); i++)
        strings_add(&arguments, argv[i]);
    if (command->profile)
        strings_add(&extra, PROFILE_DEFINITION);
    if (driver)
        compose_command(&arguments, command, tools, &extra);
    ok = launch((process_options){.arguments = &arguments},
                HOST_IS_WINDOWS ? QUOTING_WINDOWS : QUOTING_POSIX, error);
done:
    strings_free(&extra);
    strings_free(&arguments);
    return ok;
}

int main(int argc, char **argv)
{
    request command = {0};
    toolchain tools = {0};
    error_info error = {0};
    bool ok;

    program_start("nxprof's clang-scan-deps", &argc, &argv);
    ok = scan(argc, argv, &command, &tools, &error);
    scratch_remove();
    toolchain_free(&tools);
    request_free(&command);
    return program_finish(ok, &error);
}
