/* Asks Clang for its jobs, so that we never have to understand its options ourselves. */
#include "driver/plan.h"

#include "driver/compose.h"
#include "driver/launch.h"
#include "driver/scratch.h"
#include "support/memory.h"

#include <stdio.h>
#include <string.h>

static const char target_label[] = "Target: ";

static bool is_banner(const char *line)
{
    static const char *const labels[] = {target_label,
                                         "Thread model: ",
                                         "InstalledDir: ",
                                         "Configuration file: ",
                                         "Build config: ",
                                         " (in-process)",
                                         "System configuration file directory: ",
                                         "User configuration file directory: "};

    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_starts_with(line, labels[i]))
            return true;
    return strstr(line, "clang version ") != NULL;
}

/* A job is a line of quoted words, and a word may hold a line end. Returns what follows. */
static const char *read_job(const char *at, string_list *job)
{
    while (text_starts_with(at, " \"")) {
        byte_buffer word = {0};

        at = response_next_word(at, QUOTING_POSIX, &word);
        strings_add_owned(job, buffer_take(&word));
    }
    return at + strcspn(at, "\n");
}

static void read_plan(build_plan *plan, const char *at)
{
    for (; *at; at += *at == '\n') {
        char *line;

        if (text_starts_with(at, " \"")) {
            at = read_job(at, ARRAY_PUSH(&plan->jobs));
            continue;
        }
        line = text_copy_n(at, strcspn(at, "\r\n"));
        if (!plan->target && text_starts_with(line, target_label))
            plan->target = text_copy(line + strlen(target_label));
        if (!is_banner(line))
            buffer_printf(&plan->diagnostics, "%s\n", line);
        free(line);
        at += strcspn(at, "\n");
    }
}

bool plan_make(build_plan *plan, const request *command, const toolchain *tools,
               const string_list *extra, error_info *error)
{
    const char *folder = scratch_folder(error);
    string_list words = {0}, asking = {0}, variables = {0};
    byte_buffer text = {0}, unwanted = {0};
    bool ok;

    if (!folder)
        return false;
    plan_free(plan);
    compose_command(&words, command, tools, extra);
    strings_add(&asking, tools->clang);
    strings_add(&asking, "-###");
    for (size_t i = 1; i < words.count; i++)
        strings_add(&asking, words.items[i]);
    strings_addf(&variables, "TMPDIR=%s", folder);
    strings_addf(&variables, "TMP=%s", folder);
    ok = launch((process_options){&asking, &variables, .output = &unwanted, .errors = &text,
                                  .no_input = true},
                command->quoting, error);
    read_plan(plan, buffer_text(&text));
    if (!ok)
        fputs(buffer_text(&plan->diagnostics), stderr);
    else if (plan->jobs.count > 0 && !plan->target)
        ok = error_set(error, "%s -### does not name its target", tools->clang);
    buffer_free(&unwanted);
    buffer_free(&text);
    strings_free(&variables);
    strings_free(&asking);
    strings_free(&words);
    return ok;
}

size_t job_find(const string_list *job, const char *word)
{
    for (size_t i = job->count; i-- > 1;)
        if (strcmp(job->items[i], word) == 0)
            return i;
    return 0;
}

/* The value of the last /out: of a Microsoft-style linker, or NULL. */
static const char *microsoft_output(const string_list *job)
{
    for (size_t i = job->count; i-- > 1;)
        if (text_starts_with_nocase(job->items[i], "-out:") ||
            text_starts_with_nocase(job->items[i], "/out:"))
            return job->items[i] + strlen("-out:");
    return NULL;
}

bool job_links_as_microsoft(const string_list *job)
{
    return !job_find(job, "-cc1") && microsoft_output(job);
}

const char *job_output(const string_list *job)
{
    size_t option = job_find(job, "-o");

    return option ? job->items[option + 1] : microsoft_output(job);
}

const string_list *plan_link_job(const build_plan *plan)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        if (job_find(&plan->jobs.items[i], "i386pep") ||
            job_links_as_microsoft(&plan->jobs.items[i]))
            return &plan->jobs.items[i];
    return NULL;
}

void plan_free(build_plan *plan)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        strings_free(&plan->jobs.items[i]);
    ARRAY_FREE(&plan->jobs);
    buffer_free(&plan->diagnostics);
    free(plan->target);
    *plan = (build_plan){0};
}
