/* The runtime is an archive that only a hook's name pulls in. So a link without it fails on that
 * name, and a link with nothing instrumented silently succeeds. Both deserve better words. */
#include "driver/build.h"

#include "driver/compose.h"
#include "driver/launch.h"
#include "nxp_image.h"
#include "nxp_pe.h"
#include "pass/target.h"
#include "support/file.h"
#include "support/glob.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

bool link_add_options(string_list *extra, const request *command, const toolchain *tools,
                      const build_plan *plan, error_info *error)
{
    const char *linker = plan_link_job(plan)->items[0];
    bool is_msvc = target_is_msvc(plan->target), is_lld = strstr(path_name(linker), "lld") != NULL;
    char *runtime = toolchain_runtime(tools, is_msvc);
    bool ok = false;

    if (!is_msvc && !is_lld) {
        /* GNU ld keeps the table entries of the code that it discards. */
        error_set(error, "-profile cannot link with %s", linker);
        error_hint(error, "use -fuse-ld=lld");
    } else if (!file_exists(runtime)) {
        error_set(error, "the runtime %s is missing", runtime);
        error_hint(error, "keep bin and lib together, as they were installed");
    } else {
        compose_linker_option(extra, command, runtime);
        if (is_lld) {
            compose_linker_option(extra, command, is_msvc ? "-build-id" : "--build-id");
        } else {
            /* link.exe would call the hooks through thunks, and give identical functions one body.
             * LLD sees that their table entries differ. */
            compose_linker_option(extra, command, "-incremental:no");
            compose_linker_option(extra, command, "-opt:noicf");
        }
        ok = true;
    }
    free(runtime);
    return ok;
}

#define HOOK_PREFIX "nxp_hook_v"

static long own_hook_version(void)
{
    return strtol(&NXP_HOOK_SYMBOL[strlen(HOOK_PREFIX)], NULL, 10);
}

/* The version in the name of a hook that the linker missed, or -1. */
static long missing_hook_version(const char *messages)
{
    /* LLD's, GNU ld's and link.exe's, whose words are translated and whose numbers are not. */
    static const char *const marks[] = {"undefined symbol", "undefined reference", "LNK2001",
                                        "LNK2019"};
    string_list lines = {0};
    long version = -1;

    strings_split(&lines, messages, '\n');
    for (size_t i = 0; i < lines.count && version < 0; i++) {
        const char *found = strstr(lines.items[i], HOOK_PREFIX);

        for (size_t mark = 0; found && mark < COUNT_OF(marks); mark++)
            if (strstr(lines.items[i], marks[mark]))
                version = strtol(found + strlen(HOOK_PREFIX), NULL, 10);
    }
    strings_free(&lines);
    return version;
}

/* libtool links a DLL in a folder of its own, and without any flag that it does not know. */
static bool is_libtool_dll(const request *command)
{
    size_t option = job_find(&command->arguments, "-o");
    const char *output = option ? command->arguments.items[option + 1] : NULL;

    return output && request_has(command, "-shared", NULL) &&
           (glob_match_path(".libs/*", output) || glob_match_path("*/.libs/*", output));
}

static void explain_missing_hook(long version, const request *command, error_info *error)
{
    if (version != own_hook_version()) {
        error_set(error,
                  "an object is from another release of nxprof: it has profiling metadata of "
                  "version %ld, and this is version %ld",
                  version, own_hook_version());
        error_hint(error, "compile it again with this driver");
    } else if (!command->profile) {
        error_set(error, "these objects are instrumented, so the link needs -profile too");
    }
}

bool link_run(const string_list *arguments, quoting_style style, const request *command,
              bool *lost_flag, error_info *error)
{
    /* link.exe writes its errors on standard output. */
    bool may_be_microsofts = HOST_IS_WINDOWS || command->mode == MODE_CL;
    byte_buffer output = {0}, errors = {0};
    bool ok = launch((process_options){arguments, .output = may_be_microsofts ? &output : NULL,
                                       .errors = &errors},
                     style, error);
    long version = ok ? -1 : missing_hook_version(buffer_text(&errors));

    if (!ok && version < 0)
        version = missing_hook_version(buffer_text(&output));
    if (lost_flag && version == own_hook_version() && is_libtool_dll(command)) {
        *lost_flag = true;
    } else {
        /* link.exe writes in the console's code page, so its bytes go there unconverted. */
        (fwrite)(buffer_text(&output), 1, output.size, stdout);
        fflush(stdout);
        fwrite(buffer_text(&errors), 1, errors.size, stderr);
    }
    if (version >= 0)
        explain_missing_hook(version, command, error);
    buffer_free(&output);
    buffer_free(&errors);
    return ok;
}

/* The start of a file. */
typedef struct {
    nxp_pe pe;
    size_t size;
    uint8_t bytes[8192];
} image_start;

static const void *at_offset(const nxp_pe *pe, uint64_t offset, uint64_t size)
{
    const image_start *start = (const image_start *)pe;

    return offset + size <= start->size ? start->bytes + offset : NULL;
}

void link_check_image(const char *path)
{
    image_start start = {0};

    start.size = file_read_start(path, start.bytes, sizeof start.bytes);
    if (nxp_pe_read_headers(&start.pe, at_offset) != NXP_PE_OK)
        return;
    for (unsigned i = 0; i < start.pe.header->section_count; i++)
        if (memcmp(start.pe.sections[i].name, NXP_IMAGE_SECTION, sizeof NXP_IMAGE_SECTION) == 0)
            return;
    warning_print("%s will record nothing: none of its code was compiled with -profile", path);
}
