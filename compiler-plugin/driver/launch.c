/* Moves the arguments into a response file where the system would refuse them. */
#include "driver/launch.h"

#include "driver/scratch.h"

/* Windows allows 32,767 characters. */
enum { LONGEST_COMMAND = 30000 };

/* Leaves `shortened` empty if the command is short enough. */
static bool shorten(const string_list *command, quoting_style style, string_list *shortened,
                    error_info *error)
{
    byte_buffer text = {0};
    char *argument = NULL;
    bool is_long;

    for (size_t i = 1; i < command->count; i++)
        response_append_word(&text, style, command->items[i]);
    is_long = text.size > LONGEST_COMMAND;
    if (is_long && (argument = scratch_response(&text, style, error))) {
        strings_add(shortened, command->items[0]);
        /* Clang looks for this before it opens any response file. */
        if (strings_contain(command, "--rsp-quoting=windows"))
            strings_add(shortened, "--rsp-quoting=windows");
        strings_add_owned(shortened, argument);
    }
    buffer_free(&text);
    return !is_long || argument;
}

bool launch(process_options options, quoting_style style, error_info *error)
{
    const char *program = options.arguments->items[0];
    string_list shortened = {0};
    process_result result = {0};
    bool ok = shorten(options.arguments, style, &shortened, error);

    if (shortened.count > 0)
        options.arguments = &shortened;
    options.outlive_interrupt = true; /* to remove the scratch folder */
    ok = ok && process_run(&options, &result, error);
    strings_free(&shortened);
    if (ok && result.signal) {
        error_set(error, "%s was ended by signal %d", program, result.signal);
        error->exit_code = result.exit_code;
        return false;
    }
    return ok && (result.exit_code == 0 || error_exit(error, result.exit_code));
}
