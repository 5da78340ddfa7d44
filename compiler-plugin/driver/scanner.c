/* Stands in for clang-scan-deps, which CMake runs on every C++20 source:
 *
 *     clang-scan-deps OPTION... -- COMPILER ARGUMENT...
 *
 * The real one parses that command itself, so it knows neither our flags nor the drivers' defaults.
 * This gives it the Clang command that a driver would run, and any other compiler's unchanged.
 * Built once for each CLANG_VERSION. */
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

/* Adds the scanner that CMake would have found for this compiler, without us. */
static bool add_scanner(string_list *arguments, const char *compiler, error_info *error)
{
    char *real = path_resolve(compiler), *folder = path_folder(real ? real : compiler),
         *found = NULL;
    string_list names = {0};

    strings_addf(&names, "%s/clang-scan-deps-" CLANG_VERSION, folder);
    strings_add(&names, "clang-scan-deps-" CLANG_VERSION);
    strings_addf(&names, "%s/clang-scan-deps", folder);
    strings_add(&names, "clang-scan-deps");
    for (size_t i = 0; !found && i < names.count; i++)
        found = path_find_program(names.items[i]);
    strings_free(&names);
    free(folder);
    free(real);
    if (found) {
        strings_add_owned(arguments, found);
        return true;
    }
    error_set(error, "CMake scans C++20 sources with clang-scan-deps, and %s has none", compiler);
    return error_hint(error,
                      "install it (Debian's clang-tools-" CLANG_VERSION "), or without modules, "
                      "configure with -DCMAKE_CXX_SCAN_FOR_MODULES=OFF");
}

/* The index of the driver, or 0. A launcher may come before it, as in CXX="ccache nxc++". */
static int find_driver(int argc, char **argv, int first, driver_mode *mode)
{
    for (int i = first; i < argc && i <= first + 1; i++)
        if (is_driver(argv[i], mode))
            return i;
    return 0;
}

static bool scan(int argc, char **argv, request *command, toolchain *tools, error_info *error)
{
    string_list arguments = {0}, extra = {0};
    int first = 1, driver;
    bool ok;

    while (first < argc && strcmp(argv[first - 1], "--") != 0)
        first++;
    driver = find_driver(argc, argv, first, &command->mode);
    if (driver)
        ok = request_parse(command, argc - driver, argv + driver, error) &&
             toolchain_find_clang(tools, command, error) &&
             add_scanner(&arguments, tools->clang, error);
    else
        ok = add_scanner(&arguments, first < argc ? argv[first] : "clang", error);
    if (!ok)
        return false;
    for (int i = 1; i < (driver ? first : argc); i++)
        strings_add(&arguments, argv[i]);
    if (command->profile)
        strings_add(&extra, PROFILE_DEFINITION);
    if (driver)
        compose_command(&arguments, command, tools, &extra);
    ok = launch((process_options){.arguments = &arguments},
                HOST_IS_WINDOWS ? QUOTING_WINDOWS : QUOTING_POSIX, error);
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
