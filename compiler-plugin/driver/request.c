/* Takes our flags out of a command line, and leaves the rest exactly as it was.
 *
 * A response file goes to Clang untouched unless it holds a flag of ours. */
#include "driver/request.h"

#include "driver/scratch.h"
#include "support/file.h"
#include "support/memory.h"

#include <string.h>

enum { DEEPEST_NESTING = 32 };

typedef enum {
    EXPECT_ANYTHING,
    EXPECT_VALUE,
    EXPECT_CLANG,
    EXPECT_COMPILE_ENTRY,
    EXPECT_LINKER_ARGUMENTS, /* after /link, to the end of the line */
    EXPECT_INPUTS,           /* after -- */
} expectation;

typedef struct {
    request *command;
    expectation expect;
    int depth;
    error_info *error;
} parser;

/* Options whose separate value could be taken for an option. */
static bool takes_value(const char *option)
{
    static const char *const options[] = {"-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor",
                                          "-mllvm",  "-MF",      "-MQ",         "-include",
                                          "-D",      "-I",       "-o"};

    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(option, options[i]) == 0)
            return true;
    return false;
}

static void note_option(parser *state, const char *word)
{
    request *command = state->command;
    bool is_cl = command->mode == MODE_CL;
    char *option;

    if (word[0] != '-' && !(is_cl && word[0] == '/'))
        return;
    option = text_format("-%s", word + 1);
    if (strcmp(option, "--") == 0)
        state->expect = EXPECT_INPUTS;
    else if (is_cl && strcmp(option, "-link") == 0)
        state->expect = EXPECT_LINKER_ARGUMENTS;
    else if (!is_cl && strcmp(option, "-MJ") == 0)
        state->expect = EXPECT_COMPILE_ENTRY;
    else if (!is_cl && text_starts_with(option, "-MJ"))
        text_replace(&command->compile_entry, option + strlen("-MJ"));
    else if (takes_value(option) || (!is_cl && strcmp(option, "-MT") == 0))
        state->expect = EXPECT_VALUE;
    strings_add_owned(&command->options, option);
}

static bool take_word(parser *state, const char *word, char **kept);

/* Appends to `rest` all of `text` but our flags. Line ends stay, because /link stops at one. */
static bool take_text(parser *state, const char *text, byte_buffer *rest, bool *changed)
{
    quoting_style style = state->command->quoting;
    byte_buffer word = {0};
    bool ok = true;

    for (const char *end; ok && (end = response_next_word(text, style, &word)); text = end) {
        char *kept = NULL;

        if (memchr(text, '\n', strspn(text, " \t\r\n"))) {
            buffer_append_char(rest, '\n');
            if (state->expect == EXPECT_LINKER_ARGUMENTS)
                state->expect = EXPECT_ANYTHING;
        }
        ok = take_word(state, buffer_text(&word), &kept);
        *changed |= !kept || strcmp(kept, buffer_text(&word)) != 0;
        if (kept)
            response_append_word(rest, style, kept);
        free(kept);
        buffer_truncate(&word, 0);
    }
    buffer_append_char(rest, '\n');
    buffer_free(&word);
    return ok;
}

static bool take_response_file(parser *state, const char *word, char **kept)
{
    bool was_linking = state->expect == EXPECT_LINKER_ARGUMENTS, changed = false, ok;
    byte_buffer text = {0}, rest = {0};

    if (state->depth == DEEPEST_NESTING)
        return error_misuse(state->error, "the response file %s includes itself", word + 1);
    state->depth++;
    ok = response_read(word + 1, &text, state->error) &&
         take_text(state, buffer_text(&text), &rest, &changed);
    state->depth--;
    if (!was_linking && state->expect == EXPECT_LINKER_ARGUMENTS)
        state->expect = EXPECT_ANYTHING;
    /* A pipe cannot be read again. */
    if (ok)
        *kept = changed || !file_is_regular(word + 1)
                    ? scratch_response(&rest, state->command->quoting, state->error)
                    : text_copy(word);
    buffer_free(&text);
    buffer_free(&rest);
    return *kept != NULL;
}

/* Sets *kept to what Clang gets in the word's place, if anything. */
static bool take_word(parser *state, const char *word, char **kept)
{
    request *command = state->command;
    expectation expect = state->expect;

    if (word[0] == '@' && file_exists(word + 1))
        return take_response_file(state, word, kept);
    if (expect != EXPECT_LINKER_ARGUMENTS && expect != EXPECT_INPUTS)
        state->expect = EXPECT_ANYTHING;
    if (expect == EXPECT_CLANG)
        return flags_set_clang(command, word, state->error);
    if (expect == EXPECT_ANYTHING && strcmp(word, FLAG_CLANG) == 0) {
        state->expect = EXPECT_CLANG;
        return true;
    }
    if (expect == EXPECT_ANYTHING && flags_is_ours(word))
        return flags_apply(command, word, state->error);
    if (expect == EXPECT_ANYTHING)
        note_option(state, word);
    if (expect == EXPECT_COMPILE_ENTRY)
        text_replace(&command->compile_entry, word);
    *kept = text_copy(word);
    return true;
}

static void choose_syntax(request *command, int argc, char **argv)
{
    const char *quoting = NULL;

    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--driver-mode=cl") == 0)
            command->mode = MODE_CL;
        if (text_starts_with(argv[i], "--rsp-quoting="))
            quoting = strchr(argv[i], '=') + 1;
    }
    if (quoting ? strcmp(quoting, "windows") == 0 : command->mode == MODE_CL)
        command->quoting = QUOTING_WINDOWS;
}

bool request_parse(request *out, int argc, char **argv, error_info *error)
{
    parser state = {.command = out, .error = error};

    choose_syntax(out, argc, argv);
    for (int i = 1; i < argc; i++) {
        char *kept = NULL;

        if (!take_word(&state, argv[i], &kept))
            return false;
        if (kept)
            strings_add_owned(&out->arguments, kept);
    }
    return state.expect != EXPECT_CLANG || flags_set_clang(out, "", error);
}

bool request_has(const request *command, ...)
{
    bool found = false;
    va_list options;

    va_start(options, command);
    for (const char *option; !found && (option = va_arg(options, const char *));)
        found = strings_contain(&command->options, option);
    va_end(options);
    return found;
}

bool request_chooses(const request *command, const char *option, const char *opposite)
{
    for (size_t i = command->options.count; i-- > 0;) {
        if (strcmp(command->options.items[i], option) == 0)
            return true;
        if (strcmp(command->options.items[i], opposite) == 0)
            return false;
    }
    return false;
}

bool request_stops_before_link(const request *command)
{
    if (request_has(command, "-c", "-E", "-fsyntax-only", "--precompile", NULL))
        return true;
    return command->mode == MODE_CL ? request_has(command, "-EP", "-P", "-Zs", NULL)
                                    : request_has(command, "-S", "-M", "-MM", NULL);
}

void request_free(request *command)
{
    strings_free(&command->arguments);
    strings_free(&command->options);
    strings_free(&command->rules);
    strings_free(&command->list_files);
    free(command->compile_entry);
    free(command->clang);
}
