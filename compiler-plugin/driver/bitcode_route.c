/* Runs Clang's jobs in its place, and turns each compile into three: Clang optimises, the bitcode
 * tool instruments, and Clang generates code without optimising again. */
#include "driver/build.h"

#include "driver/launch.h"
#include "driver/scratch.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

typedef struct {
    const request *command;
    const toolchain *tools;
    error_info *error;
} route;

/* Where a compile job says what to emit, or 0 in any job that the plugin would not see either. */
static size_t find_action(const string_list *job)
{
    static const char *const actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"};
    size_t action = 0, language = job_find(job, "-x");

    if (job_find(job, "-cc1") != 1 || job_find(job, "-disable-llvm-passes") || !language ||
        language + 2 >= job->count || !job_output(job))
        return 0;
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (job_find(job, actions[i]) > action)
            action = job_find(job, actions[i]);
    return action;
}

bool bitcode_route_is_needed(const build_plan *plan)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        if (find_action(&plan->jobs.items[i]))
            return true;
    return false;
}

static quoting_style quoting_of(const string_list *job)
{
    const char *name = path_name(job->items[0]);

    if (job_links_as_microsoft(job))
        return QUOTING_MICROSOFT_LINKER;
    return strstr(name, "clang-cl") || (HOST_IS_WINDOWS && strstr(name, "lld")) ? QUOTING_WINDOWS
                                                                                : QUOTING_POSIX;
}

static bool run_and_free(const route *state, string_list *job)
{
    bool ok = launch((process_options){.arguments = job}, quoting_of(job), state->error);

    strings_free(job);
    return ok;
}

static bool optimise(const route *state, const string_list *job, const char *module)
{
    string_list step = {0};

    strings_add_all(&step, job);
    /* A split LTO unit would be two modules in one file, which LLVM-C cannot read. */
    text_replace(&step.items[find_action(job)],
                 job_find(job, "-fsplit-lto-unit") ? "-emit-llvm" : "-emit-llvm-bc");
    text_replace(&step.items[job_find(job, "-o") + 1], module);
    return run_and_free(state, &step);
}

static bool instrument(const route *state, const char *module, const char *instrumented)
{
    const string_list *rules = &state->command->rules;
    char *rules_path = rules->count ? scratch_path(".rules", state->error) : NULL;
    string_list step = {0};
    byte_buffer text = {0};
    bool ok = true;

    strings_add_owned(&step,
                      path_join(state->tools->prefix, "lib/nxprof/nxprof-bitcode" HOST_EXE_SUFFIX));
    strings_addf(&step, "--llvm=%s", state->tools->llvm_library);
    strings_addf(&step, "--llvm-version=%u", state->tools->version);
    if (rules_path) {
        for (size_t i = 0; i < rules->count; i++)
            buffer_printf(&text, "%s\n", rules->items[i]);
        ok = file_write(rules_path, text.data, text.size, state->error);
        strings_addf(&step, "--rules=%s", rules_path);
    }
    strings_add(&step, module);
    strings_add(&step, instrumented);
    ok = ok && run_and_free(state, &step);
    strings_free(&step);
    buffer_free(&text);
    free(rules_path);
    return ok;
}

/* Both runs of Clang write these reports, so the second one's get ".codegen" in their names. */
static void rename_reports(string_list *job)
{
    for (size_t i = 1; i < job->count; i++) {
        char *word = job->items[i];
        const char *extension = path_extension(word);

        if (!text_starts_with(word, "-ftime-trace=") &&
            strcmp(job->items[i - 1], "-opt-record-file") != 0)
            continue;
        job->items[i] =
            text_format("%.*s.codegen%s", (int)(strlen(word) - strlen(extension)), word, extension);
        free(word);
    }
}

static bool generate(const route *state, const string_list *job, const char *instrumented)
{
    size_t language = job_find(job, "-x");
    string_list step = {0};

    strings_add_all(&step, job);
    text_replace(&step.items[language + 1], "ir");
    text_replace(&step.items[language + 2], instrumented);
    rename_reports(&step);
    strings_add(&step, "-disable-llvm-passes");
    return run_and_free(state, &step);
}

static bool compile(const route *state, const string_list *job)
{
    char *module = scratch_path(".bc", state->error);
    char *instrumented = scratch_path(".bc", state->error);
    bool ok = module && instrumented && optimise(state, job, module) &&
              instrument(state, module, instrumented) && generate(state, job, instrumented);

    free(instrumented);
    free(module);
    return ok;
}

static bool run_job(const route *state, const string_list *job, bool is_link)
{
    const char *output = job_output(job);
    bool ok;

    if (is_link)
        return link_run(job, quoting_of(job), state->command, NULL, state->error);
    ok = find_action(job)
             ? compile(state, job)
             : launch((process_options){.arguments = job}, quoting_of(job), state->error);
    /* As Clang does, leave no output of an earlier build that could pass for this one's. */
    if (!ok && output && strcmp(output, "-") != 0 && file_is_regular(output))
        file_remove(output);
    return ok;
}

static bool needs_any(const string_list *job, const string_list *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (job_find(job, files->items[i]))
            return true;
    return false;
}

/* Like Clang, it goes on to the other sources after one has failed. */
bool bitcode_route_run(const build_plan *plan, const request *command, const toolchain *tools,
                       error_info *error)
{
    route state = {command, tools, error};
    string_list unmade = {0};
    bool ok = true;

    fputs(buffer_text(&plan->diagnostics), stderr);
    for (size_t i = 0; i < plan->jobs.count && (ok || error->quiet); i++) {
        const string_list *job = &plan->jobs.items[i];
        bool is_link = job == plan_link_job(plan);

        if ((ok || !is_link) && !needs_any(job, &unmade) && run_job(&state, job, is_link))
            continue;
        ok = false;
        if (job_output(job))
            strings_add(&unmade, job_output(job));
    }
    strings_free(&unmade);
    return ok;
}
