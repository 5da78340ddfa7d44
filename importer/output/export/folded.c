/* Folded stacks: a line for each stack, "main;parse;next 1200", with its self time.
 *
 * The format has no quoting, so what it would misread in a name is written as \xNN. */
#include "output/export/samples.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <string.h>

/* Readers take a name that ends in a space and a number for a second weight. */
static char *frame_name(const char *label)
{
    char *printable = utf8_printable(label);
    const char *space = strrchr(printable, ' ');
    bool ends_in_number = space && !space[1 + strspn(space + 1, "0123456789.")];
    byte_buffer name = {0};

    for (const char *at = printable; *at; at++) {
        if (*at == ';' || (at == space && ends_in_number))
            buffer_printf(&name, "\\x%02x", (unsigned)*at);
        else
            buffer_append_char(&name, *at);
    }
    free(printable);
    return buffer_take(&name);
}

static void write_stacks(const run_profile *profile, const sample_set *samples, FILE *out)
{
    const call_tree *tree = &samples->tree;
    const int64_t *self_ns = samples->self_ns[tree->time];
    size_t *path_sizes = memory_alloc(tree->nodes.count, sizeof *path_sizes);
    const char **names = memory_alloc(profile->procedures.count + 1, sizeof *names);
    byte_buffer path = {0};

    for (size_t i = 0; i < profile->procedures.count; i++)
        names[i] = kept_take(frame_name(profile->procedures.items[i].label));
    for (size_t index = 0; (index = call_tree_next(tree, index, true)) && !ferror(out);) {
        const call_node *node = &tree->nodes.items[index];

        buffer_truncate(&path, path_sizes[node->parent]);
        if (node->parent)
            buffer_append_char(&path, ';');
        buffer_append_text(&path, names[profile_index(profile, node->procedure)]);
        path_sizes[index] = path.size;
        if (self_ns[index])
            fprintf(out, "%s %" PRId64 "\n", buffer_text(&path), self_ns[index]);
    }
    buffer_free(&path);
    free((void *)names);
    free(path_sizes);
}

bool export_folded(loaded_run *run, const export_options *options, FILE *out, error_info *error)
{
    sample_set samples = {0};
    bool ok = samples_load(run, options, &samples, error);

    if (ok)
        write_stacks(&run->profile, &samples, out);
    samples_free(&samples);
    return ok;
}
