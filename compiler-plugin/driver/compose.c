/* Every option that the drivers add to Clang's, with its reason. */
#include "driver/compose.h"

#include "support/memory.h"
#include "support/path.h"
#include "support/rules/rules.h"
#include "support/system.h"

#include <string.h>

static void add_for_compiler(string_list *extra, const char *option, const char *joined)
{
    strings_add(extra, "-Xclang");
    strings_addf(extra, "%s%s", option, joined);
}

void compose_command(string_list *out, const request *command, const toolchain *tools,
                     const string_list *extra)
{
    static const char *const modes[] = {[MODE_C] = "gcc", [MODE_CXX] = "g++", [MODE_CL] = "cl"};

    strings_add(out, tools->clang);
    /* Clang calls itself with these, and they have to come first. */
    if (command->arguments.count == 0 || !text_starts_with(command->arguments.items[0], "-cc1")) {
        strings_addf(out, "--driver-mode=%s", modes[command->mode]);
        strings_add(out, "--start-no-unused-arguments");
        if (!HOST_IS_WINDOWS)
            strings_add(out, command->mode == MODE_CL ? "--target=x86_64-pc-windows-msvc"
                                                      : "--target=x86_64-w64-mingw32");
        if (!HOST_IS_WINDOWS || command->profile)
            strings_add(out, "-fuse-ld=lld");
        /* The cross compilers' libstdc++ calls winpthreads, which g++ links and Clang does not.
         * Only the link gets it, or plain Clang would refuse our modules, and we its. */
        if (!HOST_IS_WINDOWS && command->mode == MODE_CXX &&
            !request_has(command, "-pthread", NULL)) {
            strings_add(out, "-pthread");
            add_for_compiler(out, "-no-pthread", "");
        }
        /* <nxprof.h> has to be found without -profile too. */
        strings_add(out, command->mode == MODE_CL ? "-imsvc" : "-idirafter");
        strings_add_owned(out, path_join(tools->prefix, "include"));
        if (extra)
            strings_add_all(out, extra);
        strings_add(out, "--end-no-unused-arguments");
    }
    strings_add_all(out, &command->arguments);
}

static void add_plugin(string_list *extra, const request *command, const toolchain *tools)
{
    add_for_compiler(extra, "-fpass-plugin=", tools->plugin);
    if (command->rules.count == 0)
        return;
    /* A pass plugin is loaded too late to have options of its own. */
    add_for_compiler(extra, "-load", "");
    add_for_compiler(extra, tools->plugin, "");
    for (size_t i = 0; i < command->rules.count; i++) {
        add_for_compiler(extra, "-mllvm", "");
        add_for_compiler(extra, "-nxprof-rule=", command->rules.items[i]);
    }
}

static bool saves_remarks(const request *command)
{
    for (size_t i = 0; i < command->options.count; i++)
        if (text_starts_with(command->options.items[i], "-fsave-optimization-record"))
            return true;
    return false;
}

/* Whether clang-cl's /O option, which may join several, leaves /Gy implied. */
static bool implies_function_sections(const char *letters, bool implied)
{
    for (const char *c = letters; *c; c++)
        if (strchr("12dx", *c) && c[-1] != 'b')
            implied = *c == '1' || *c == '2';
    return implied;
}

/* A wrong "no" only keeps dead code in the program. */
static bool has_function_sections(const request *command)
{
    bool implied = false;

    for (size_t i = 0; i < command->options.count; i++) {
        const char *option = command->options.items[i];

        if (command->mode == MODE_CL && text_starts_with(option, "-O"))
            implied = implies_function_sections(option + 2, implied);
        if (text_starts_with(option, "-flto") && !request_has(command, "-fno-lto", NULL))
            return true;
    }
    return request_chooses(command, "-ffunction-sections", "-fno-function-sections") ||
           request_chooses(command, "-Gy", "-Gy-") ||
           (implied && !request_has(command, "-Gy-", NULL));
}

void compose_compile_options(string_list *extra, const request *command, const toolchain *tools)
{
    strings_add(extra, PROFILE_DEFINITION);

    /* Only DWARF 5 has the checksums that tell whether a source file is the one that was built.
     * This turns no debug information on, and -gdwarf-4 overrides it. */
    if (command->mode != MODE_CL)
        strings_add(extra, "-fdebug-default-version=5");

    /* Any option about remarks makes Clang track source lines without emitting debug information.
     * This one names the default format, and turns no remark on. */
    if (!saves_remarks(command)) {
        add_for_compiler(extra, "-opt-record-format", "");
        add_for_compiler(extra, "yaml", "");
    }
    /* Tracking lines makes Clang spell names, and this spares it the endless ones. */
    if (tools->front_end) {
        add_for_compiler(extra, "-load", "");
        add_for_compiler(extra, tools->front_end, "");
    }

    /* See RULES_SURVEYED_ATTRIBUTE. The pass takes both marks off again. */
    add_for_compiler(extra, "-pg", "");
    add_for_compiler(extra, "-mfentry", "");
    add_for_compiler(extra, "-default-function-attr", "");
    add_for_compiler(extra, RULES_SURVEYED_ATTRIBUTE, "");
    if (!has_function_sections(command)) {
        add_for_compiler(extra, "-default-function-attr", "");
        add_for_compiler(extra, RULES_SHARED_SECTION_ATTRIBUTE, "");
    }

    for (size_t i = 0; i < command->list_files.count; i++)
        add_for_compiler(extra, "-fdepfile-entry=", command->list_files.items[i]);
    if (tools->route == ROUTE_PLUGIN)
        add_plugin(extra, command, tools);
}

/* clang-cl names the program after its first input, and /clang: options count as the last. */
void compose_linker_option(string_list *extra, const request *command, const char *option)
{
    const char *escape = command->mode == MODE_CL ? "/clang:" : "";

    strings_addf(extra, "%s-Xlinker", escape);
    strings_addf(extra, "%s%s", escape, option);
}
