/* Finds llvm-symbolizer and runs it, without the settings that would change its answers. */
#include "image/symbolizer.h"

#include "support/memory.h"
#include "support/path.h"
#include "support/process.h"
#include "support/system.h"

#include <string.h>

#define PROGRAM "llvm-symbolizer"

enum { OLDEST_LLVM = 14, NEWEST_LLVM = 40 };

static char *beside_compiler(void)
{
    char *setting = environment_get("NEXUS_CLANG");
    char *clang = setting && *setting ? path_find_program(setting) : NULL;
    char *real = clang ? path_resolve(clang) : NULL;
    char *folder = real ? path_folder(real) : NULL;
    char *place = folder ? path_join(folder, PROGRAM) : NULL;
    char *program = place ? path_find_program(place) : NULL;

    free(place);
    free(folder);
    free(real);
    free(clang);
    free(setting);
    return program;
}

bool symbolizer_find(char **program, error_info *error)
{
    char *setting = environment_get("NEXUS_SYMBOLIZER");
    bool given = setting && *setting;

    *program = given ? path_find_program(setting) : beside_compiler();
    for (int version = NEWEST_LLVM; !given && !*program && version >= OLDEST_LLVM; version--) {
        char *name = text_format(PROGRAM "-%d", version);

        *program = path_find_program(name);
        free(name);
    }
    if (!given && !*program)
        *program = path_find_program(PROGRAM);
    if (!*program) {
        error_set(error, "cannot find %s%s", given ? setting : PROGRAM,
                  given ? ", which NEXUS_SYMBOLIZER names" : "");
        error_hint(error, SYMBOLIZER_ADVICE);
    }
    free(setting);
    return *program != NULL;
}

bool symbolizer_ask(const string_list *arguments, byte_buffer *answer, error_info *error)
{
    string_list variables = {0};
    byte_buffer complaints = {0};
    process_result result;

    strings_add(&variables, "LLVM_SYMBOLIZER_OPTS");
    strings_add(&variables, "DEBUGINFOD_URLS");

    const process_options options = {arguments, &variables, .output = answer, .errors = &complaints,
                                     .no_input = true};
    bool ok = process_run(&options, &result, error) || error_hint(error, SYMBOLIZER_ADVICE);

    if (ok && (result.exit_code != 0 || strstr(buffer_text(&complaints), "error reading file")))
        ok = error_set(error, "%s ended with code %d: %.*s", arguments->items[0], result.exit_code,
                       (int)strcspn(buffer_text(&complaints), "\r\n"), buffer_text(&complaints));
    buffer_free(&complaints);
    strings_free(&variables);
    return ok;
}

bool symbolizer_describe(byte_buffer *description, error_info *error)
{
    string_list arguments = {0};
    byte_buffer answer = {0};
    char *program;

    if (!symbolizer_find(&program, error))
        return false;
    strings_add_owned(&arguments, program);
    strings_add(&arguments, "--version");

    bool ok = symbolizer_ask(&arguments, &answer, error);
    const char *version = strstr(buffer_text(&answer), "LLVM version ");

    if (ok && version)
        buffer_printf(description, "%.*s at %s", (int)strcspn(version, "\r\n"), version, program);
    else if (ok)
        ok = error_set(error, "%s is not LLVM's symbolizer", program);
    buffer_free(&answer);
    strings_free(&arguments);
    return ok || error_hint(error, SYMBOLIZER_ADVICE);
}
