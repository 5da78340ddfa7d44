/* Rounds each procedure's running sum, so that many small stacks add up to no large error. */
#include "output/export/samples.h"

#include "support/memory.h"

static double self_seconds(const call_node *node, time_kind time, bool with_open)
{
    if (time == TIME_TRACED)
        return node->self_seconds + (with_open ? node->open_self_seconds : 0);
    return time == TIME_RUNNING ? node->running_seconds : node->waiting_seconds;
}

static int64_t *round_self_times(const call_tree *tree, const run_profile *profile, time_kind time,
                                 bool with_open)
{
    double *sums = memory_alloc(profile->procedures.count + 1, sizeof *sums);
    int64_t *self_ns = memory_alloc(tree->nodes.count, sizeof *self_ns);

    for (size_t i = 1; i < tree->nodes.count; i++) {
        const call_node *node = &tree->nodes.items[i];
        double *sum = &sums[profile_index(profile, node->procedure)];
        int64_t before_ns = seconds_to_ns(*sum);

        *sum += self_seconds(node, time, with_open);
        self_ns[i] = seconds_to_ns(*sum) - before_ns;
    }
    free(sums);
    return self_ns;
}

void samples_note_open_time(loaded_run *run, const export_options *options)
{
    if (options->time == TIME_TRACED && !options->with_open &&
        profile_share(&run->profile, run->profile.open_self_seconds) > 0.01)
        health_add_note(&run->health, "open_time_left_out", true,
                        "the export leaves out %s of open time; --with-open adds it",
                        format_seconds(run->profile.open_self_seconds).text);
}

bool samples_load(loaded_run *run, const export_options *options, sample_set *samples,
                  error_info *error)
{
    const call_tree_shape shape = {.time = options->time, .max_depth = options->max_depth};

    call_tree_load(&run->input, &run->profile, shape, &samples->tree);
    call_tree_add_stackless(&samples->tree, &run->profile);
    for (time_kind time = TIME_TRACED; time <= TIME_WAITING; time++)
        samples->self_ns[time] =
            round_self_times(&samples->tree, &run->profile, time, options->with_open);
    samples_note_open_time(run, options);
    if (samples->tree.moved_up)
        health_add_note(&run->health, "deep_stacks", false,
                        "%s deeper than %s lost the frames in between; self times are exact, and "
                        "--max-depth sets the limit",
                        format_counted((int64_t)samples->tree.moved_up, "stack").text,
                        format_count((int64_t)options->max_depth).text);
    return query_check(error);
}

void samples_free(sample_set *samples)
{
    ARRAY_FREE(&samples->tree.nodes);
    for (size_t i = 0; i < COUNT_OF(samples->self_ns); i++)
        free(samples->self_ns[i]);
    *samples = (sample_set){0};
}
