/* Launching, with this program as the child. */
#include "suite.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/process.h"
#include "support/system.h"
#include "support/worker.h"

#include <string.h>

static error_info error;

/* Runs this program with `words`, which end with NULL, and returns all that it printed. */
static char *run_self(process_options options, const char *const *words, int exit_code)
{
    string_list arguments = {0};
    byte_buffer output = {0};
    process_result result;
    char *self = NULL;

    assert_true(path_of_executable(&self, &error));
    strings_add_owned(&arguments, self);
    for (; *words; words++)
        strings_add(&arguments, *words);
    options.arguments = &arguments;
    options.output = &output;
    options.errors = options.errors ? options.errors : &output;
    assert_true(process_run(&options, &result, &error));
    assert_int_equal(result.exit_code, exit_code);
    strings_free(&arguments);
    return buffer_take(&output);
}

/* Starts its arguments with some secrets in their variables. */
static int launch(char **words)
{
    string_list arguments = {0}, variables = {0};
    process_result result;

    for (; *words; words++)
        strings_add(&arguments, *words);
    strings_split(&variables,
                  "A_KEY=hush1 token=hush2 MySecrets=hush3 PASSWORD=a=hush4 CREDENTIALS=hush5 "
                  "SHOWN=monkey GONE",
                  ' ');
    bool ok = process_run(&(process_options){&arguments, &variables}, &result, &error);
    strings_free(&variables);
    strings_free(&arguments);
    return ok ? result.exit_code : EXIT_FAILED;
}

int act_as_child(int argc, char **argv)
{
    if (strcmp(argv[1], "launch") == 0)
        return launch(argv + 2);
    while (strcmp(argv[1], "hang") == 0)
        clock_monotonic_ns();
    if (strcmp(argv[1], "flood") == 0) {
        fprintf(stderr, "%300000s", "errors");
        printf("%300000s", getchar() == EOF ? "output" : "input");
        return 3;
    }
    for (int i = 2; i < argc; i++) {
        char *value = strcmp(argv[1], "variables") == 0 ? environment_get(argv[i])
                      : strcmp(argv[1], "paths") == 0   ? path_absolute(argv[i])
                                                        : text_copy(argv[i]);

        printf("[%s]", value ? value : "unset");
        free(value);
    }
    return 0;
}

static void arguments_arrive_as_given(void **state UNUSED)
{
    static const char *const words[] = {"echo",   "",      "a b",      "\"",   "c d\\", "\\\\\"x",
                                        "日本語", "*.c\t", "%PATH%$x", "a\nb", NULL};

    assert_owned_text(run_self((process_options){0}, words, 0),
                      "[][a b][\"][c d\\][\\\\\"x][日本語][*.c\t][%PATH%$x][a\nb]");
}

static void only_a_child_that_is_late_is_ended(void **state UNUSED)
{
    string_list arguments = {0};
    process_result result;
    char *self = NULL;

    assert_owned_text(run_self((process_options){.timeout_ms = 600000},
                               (const char *const[]){"echo", "early", NULL}, 0),
                      "[early]");
    assert_true(path_of_executable(&self, &error));
    strings_add_owned(&arguments, self);
    strings_add(&arguments, "hang");
    assert_true(process_run(&(process_options){&arguments, .timeout_ms = 20}, &result, &error));
    assert_true(result.timed_out && result.exit_code != 0);
    strings_free(&arguments);
}

static void variables_change_for_the_child_alone(void **state UNUSED)
{
    static const char *const words[] = {"variables", "NXP_A", "NXP_B", "PATH", NULL};
    string_list changes = {0};

    strings_split(&changes, "NXP_A=first,NXP_A=ü=2,NXP_B=,PATH=x", ',');
    char *text = run_self((process_options){.variables = &changes}, words, 0);
    assert_true(text_starts_with(text, "[ü=2][][x]"));
    assert_null(environment_get("NXP_A"));
    free(text);
    strings_add(&changes, "NXP_A");
    assert_owned_text(run_self((process_options){.variables = &changes}, words, 0), "[unset][][x]");
    strings_free(&changes);
}

static void the_child_starts_in_its_folder(void **state UNUSED)
{
    static const char *const words[] = {"paths", ".", NULL};
    char *folder = NULL;

    assert_true(folder_make_temporary(NULL, "größe", &folder, &error));
    char *text = run_self((process_options){.folder = folder}, words, 0);
    assert_non_null(strstr(text, path_name(folder)));
    assert_true(folder_remove(folder));
    free(text);
    free(folder);
}

static void both_streams_are_captured_in_full(void **state UNUSED)
{
    static const char *const words[] = {"flood", NULL};
    byte_buffer errors = {0};
    char *output = run_self((process_options){.errors = &errors, .no_input = true}, words, 3);

    assert_true(strlen(output) == 300000 && text_ends_with(output, "output"));
    assert_true(errors.size == 300000 && text_ends_with(errors.data, "errors"));
    buffer_free(&errors);
    free(output);
}

static char *traced_launch(const char *setting, const char *program, int exit_code)
{
    const char *const words[] = {"launch",  program, "variables", "A_KEY", "-DAPI_TOKEN=hush6",
                                 "a \"b\"", NULL};
    string_list changes = {0};

    strings_add(&changes, setting);
    char *text = run_self((process_options){.variables = &changes}, words, exit_code);
    strings_free(&changes);
    return text;
}

static void launch_lines_withhold_secrets(void **state UNUSED)
{
    char *self = NULL;

    assert_true(path_of_executable(&self, &error));
    assert_owned_text(traced_launch("NEXUS_PROFILE_TRACE=0", self, 0), "[hush1][unset][unset]");
    assert_owned_text(traced_launch("NEXUS_PROFILE_TRACE=", self, 0), "[hush1][unset][unset]");

    char *text = traced_launch("NEXUS_PROFILE_TRACE=yes", self, 0);
    assert_non_null(strstr(text, "support_test: process started: pid="));
    assert_non_null(strstr(text,
                           "\"A_KEY\" \"-DAPI_TOKEN=<withheld>\" \"a \\\"b\\\"\"] variables=["
                           "\"A_KEY=<withheld>\" \"token=<withheld>\" \"MySecrets=<withheld>\" "
                           "\"PASSWORD=<withheld>\" \"CREDENTIALS=<withheld>\" "
                           "\"SHOWN=monkey\" \"GONE\"] folder=\""));
    assert_non_null(strstr(text, "[hush1]")); /* the child itself still gets the value */
    assert_true(text_ends_with(text, " exit_code=0\n"));
    free(text);
    free(self);
}

static void a_failed_launch_says_why(void **state UNUSED)
{
    char *text = traced_launch("NEXUS_PROFILE_TRACE=1", "nxp-no-such-program", 1);

    assert_true(text_starts_with(text, "support_test: process not started: epoch_ms="));
    assert_true(
        text_ends_with(text, "reason=\"cannot run nxp-no-such-program: it is not on PATH\"\n"));
    assert_null(strstr(text, "hush"));
    free(text);
}

static void libraries_load_or_say_why(void **state UNUSED)
{
    shared_library *library = NULL;

    assert_false(library_open("nxp-no-such-library", &library, &error));
    assert_non_null(strstr(error.message, "nxp-no-such-library"));
    assert_true(library_open(HOST_IS_WINDOWS ? "ucrtbase.dll" : "libm.so.6", &library, &error));
    assert_non_null(library_symbol(library, "cos"));
    assert_null(library_symbol(library, "nxp_no_such_symbol"));

    char *path = library_path(library);
    assert_true(file_exists(path));
    free(path);
}

static void count_one(void *count)
{
    ++*(int *)count;
}

static void a_worker_does_every_job_in_turn(void **state UNUSED)
{
    worker *helper = worker_start();
    int count = 0;

    assert_non_null(helper);
    for (int i = 0; i < 1000; i++)
        worker_give(helper, count_one, &count);
    worker_wait(helper);
    assert_int_equal(count, 1000);
    worker_give(helper, count_one, &count);
    worker_stop(helper);
    assert_int_equal(count, 1001);
}

int test_processes(void)
{
    const struct CMUnitTest processes[] = {
        cmocka_unit_test(arguments_arrive_as_given),
        cmocka_unit_test(only_a_child_that_is_late_is_ended),
        cmocka_unit_test(variables_change_for_the_child_alone),
        cmocka_unit_test(the_child_starts_in_its_folder),
        cmocka_unit_test(both_streams_are_captured_in_full),
        cmocka_unit_test(launch_lines_withhold_secrets),
        cmocka_unit_test(a_failed_launch_says_why),
        cmocka_unit_test(libraries_load_or_say_why),
        cmocka_unit_test(a_worker_does_every_job_in_turn),
    };

    return cmocka_run_group_tests(processes, NULL, NULL);
}
