/* Finds Clang and decides how the pass will run.
 *
 * Starting Clang costs as much as a small compile, so its folders are asked before it is. */
#include "driver/toolchain.h"

#include "driver/launch.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

enum { OLDEST_CLANG = 19, NEWEST_CLANG = 22 };

static bool is_supported(unsigned version)
{
    return version >= OLDEST_CLANG && version <= NEWEST_CLANG;
}

/* Whether it is one of Clang's own names, such as clang-19 or clang-cl.exe, and not a wrapper's. */
static bool is_clangs_name(const char *name)
{
    static const char *const stems[] = {"clang", "clang++", "clang-cl"};

    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        if (!text_starts_with_nocase(name, stems[i]))
            continue;

        const char *rest = name + strlen(stems[i]);
        rest += strspn(rest, "-0123456789");
        if (!*rest || text_equal_nocase(rest, ".exe"))
            return true;
    }
    return false;
}

/* A real Clang keeps its headers in ../lib/clang/VERSION. Gives 0 if that does not settle it. */
static unsigned version_from_layout(const char *clang, char **folder)
{
    char *real = path_resolve(clang);
    const char *name = path_name(real ? real : "");
    char *resources = NULL;
    string_list versions = {0};
    unsigned version = 0;

    if (is_clangs_name(name)) {
        *folder = path_folder(real);
        resources = path_join(*folder, "../lib/clang");
        if (folder_list(resources, &versions, IGNORE_ERROR) && versions.count == 1)
            version = (unsigned)strtoul(versions.items[0], NULL, 10);
    }
    strings_free(&versions);
    free(resources);
    free(real);
    return version;
}

static char *find_default_clang(void)
{
    char *plain = path_find_program("clang"), *folder = NULL, *found = NULL;
    bool suits = plain && (HOST_IS_WINDOWS || is_supported(version_from_layout(plain, &folder)));

    for (unsigned version = OLDEST_CLANG; !suits && !found && version <= NEWEST_CLANG; version++) {
        char *name = text_format("clang-%u", version);

        found = path_find_program(name);
        free(name);
    }
    free(folder);
    if (!found)
        return plain;
    free(plain);
    return found;
}

bool toolchain_find_clang(toolchain *tools, const request *command, error_info *error)
{
    char *named = command->clang ? text_copy(command->clang) : environment_get("NEXUS_CLANG");
    char *self = NULL;
    bool is_named = named && *named, ok = false;

    tools->clang = is_named ? path_find_program(named) : find_default_clang();
    if (!tools->clang && is_named)
        error_set(error, "cannot find %s, which %s names", named,
                  command->clang ? "-profile-clang" : "NEXUS_CLANG");
    else if (!tools->clang)
        error_set(error, "cannot find Clang on PATH");
    else if (path_of_executable(&self, error))
        ok = !file_is_same(self, tools->clang) ||
             error_set(error, "%s is this driver, not Clang", tools->clang);
    if (ok) {
        char *bin = path_folder(self);

        tools->prefix = path_folder(bin);
        free(bin);
    }
    free(self);
    free(named);
    return ok || error_hint(error, "install Clang 19 or 22, or set NEXUS_CLANG to its path");
}

static bool ask_version(toolchain *tools, error_info *error)
{
    static const char version_label[] = "clang version ", folder_label[] = "\nInstalledDir: ";
    string_list command = {0};
    byte_buffer text = {0};
    const char *found;

    strings_add(&command, tools->clang);
    strings_add(&command, "--version");
    launch((process_options){&command, .output = &text, .errors = &text, .no_input = true},
           QUOTING_POSIX, IGNORE_ERROR);
    if ((found = strstr(buffer_text(&text), version_label)))
        tools->version = (unsigned)strtoul(found + strlen(version_label), NULL, 10);
    free(tools->clang_folder);
    if ((found = strstr(buffer_text(&text), folder_label))) {
        found += strlen(folder_label);
        tools->clang_folder = text_copy_n(found, strcspn(found, "\r\n"));
    } else {
        tools->clang_folder = path_folder(tools->clang);
    }
    buffer_free(&text);
    strings_free(&command);
    return tools->version ||
           error_set(error, "%s does not answer --version as Clang does", tools->clang);
}

static bool find_version(toolchain *tools, error_info *error)
{
    tools->version = version_from_layout(tools->clang, &tools->clang_folder);
    if ((tools->version || ask_version(tools, error)) && is_supported(tools->version))
        return true;
    if (tools->version)
        error_set(error, "%s is Clang %u, and -profile needs Clang %d to %d", tools->clang,
                  tools->version, OLDEST_CLANG, NEWEST_CLANG);
    return error_hint(error, "install Clang 19 or 22, and set NEXUS_CLANG to its path");
}

static bool loads_plugin(const toolchain *tools, const char *plugin)
{
    string_list command = {0};
    byte_buffer text = {0};
    bool ok;

    strings_add(&command, tools->clang);
    strings_split(&command, "--driver-mode=gcc --target=x86_64-w64-mingw32 -S -o - -x c -", ' ');
    strings_addf(&command, "-fpass-plugin=%s", plugin);
    ok = launch((process_options){&command, .output = &text, .errors = &text, .no_input = true},
                QUOTING_POSIX, IGNORE_ERROR);
    buffer_free(&text);
    strings_free(&command);
    return ok;
}

/* NXP_PLUGIN_HOMES lists, as "|FOLDER|...|", the Clangs that the plugins were built against. */
static bool is_home_of_plugins(const toolchain *tools)
{
    char *home = text_format("|%s|", tools->clang_folder);
    bool found = strstr(NXP_PLUGIN_HOMES, home) != NULL;

    free(home);
    return found;
}

/* NULL unless it fits. With `may_try`, any other build of the same version gets a trial. */
static char *find_plugin(const toolchain *tools, const char *kind, bool may_try)
{
    char *plugin = text_format("%s/lib/nxprof/nxprof-%s%u.so", tools->prefix, kind, tools->version);

    if (file_exists(plugin) &&
        (is_home_of_plugins(tools) || (may_try && loads_plugin(tools, plugin))))
        return plugin;
    free(plugin);
    return NULL;
}

static bool find_llvm_library(toolchain *tools, error_info *error)
{
    const char *folder = tools->clang_folder;
    char *named = environment_get("NEXUS_LLVM");
    string_list places = {0};

    if (named && *named) {
        strings_add(&places, named);
    } else if (HOST_IS_WINDOWS) {
        strings_addf(&places, "%s/LLVM-C.dll", folder);
        strings_addf(&places, "%s/libLLVM-%u.dll", folder, tools->version);
    } else {
        strings_addf(&places, "%s/../lib/libLLVM-%u.so", folder, tools->version);
        strings_addf(&places, "%s/../lib/libLLVM.so.%u.1", folder, tools->version);
        strings_addf(&places, "%s/../lib64/libLLVM.so.%u.1", folder, tools->version);
    }
    for (size_t i = 0; !tools->llvm_library && i < places.count; i++)
        if (file_exists(places.items[i]))
            tools->llvm_library = path_absolute(places.items[i]);
    if (!tools->llvm_library) {
        error_set(error, "the bitcode route needs LLVM's C library, and there is no %s",
                  places.items[0]);
        error_hint(error, "set NEXUS_LLVM to the LLVM-C.dll or libLLVM.so of LLVM %u",
                   tools->version);
    }
    strings_free(&places);
    free(named);
    return tools->llvm_library != NULL;
}

bool toolchain_choose_route(toolchain *tools, const request *command, error_info *error)
{
    if (!find_version(tools, error))
        return false;
    /* This one depends on the layout of Clang's syntax tree, which no trial could check. */
    tools->front_end = find_plugin(tools, "clang", false);
    if (command->route != ROUTE_BITCODE && (tools->plugin = find_plugin(tools, "llvm", true))) {
        tools->route = ROUTE_PLUGIN;
        return true;
    }
    if (command->route == ROUTE_PLUGIN) {
        error_set(error, "this installation has no plugin that %s (Clang %u) can load",
                  tools->clang, tools->version);
        return error_hint(error, "leave out -profile-route=plugin, to use the bitcode route");
    }
    tools->route = ROUTE_BITCODE;
    return find_llvm_library(tools, error);
}

char *toolchain_runtime(const toolchain *tools, bool is_msvc)
{
    return path_join(tools->prefix, is_msvc ? "lib/nxprof/nxprof.lib" : "lib/nxprof/libnxprof.a");
}

void toolchain_free(toolchain *tools)
{
    free(tools->clang);
    free(tools->prefix);
    free(tools->clang_folder);
    free(tools->front_end);
    free(tools->plugin);
    free(tools->llvm_library);
}
