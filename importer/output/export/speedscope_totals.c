/* speedscope's own format for a sampled time: one profile, with a weight for each stack. */
#include "output/export/samples.h"
#include "output/export/speedscope.h"

#include "output/text/units.h"

static void write_stacks(json_writer *json, const run_profile *profile, const sample_set *samples)
{
    const call_tree *tree = &samples->tree;
    ARRAY_OF(size_t) path = {0};

    json_begin_array(json, "samples");
    for (size_t index = 0; (index = call_tree_next(tree, index, true));) {
        const call_node *node = &tree->nodes.items[index];

        ARRAY_RESIZE(&path, node->depth);
        path.items[node->depth - 1] = profile_index(profile, node->procedure);
        if (!samples->self_ns[tree->time][index])
            continue;
        json_new_line(json);
        json_begin_array(json, NULL);
        for (size_t i = 0; i < path.count; i++)
            json_integer(json, NULL, (int64_t)path.items[i]);
        json_end_array(json);
    }
    json_end_array(json);
    ARRAY_FREE(&path);
}

static void write_profile(json_writer *json, const run_profile *profile, const sample_set *samples)
{
    const call_tree *tree = &samples->tree;
    const int64_t *self_ns = samples->self_ns[tree->time];

    json_begin_object(json, NULL);
    json_text(json, "type", "sampled");
    json_text(json, "name", tree->time == TIME_RUNNING ? "running time" : "waiting time");
    json_text(json, "unit", "nanoseconds");
    json_integer(json, "startValue", 0);
    json_integer(json, "endValue", seconds_to_ns(tree->nodes.items[0].total_seconds));
    write_stacks(json, profile, samples);
    json_begin_array(json, "weights");
    for (size_t index = 0; (index = call_tree_next(tree, index, true));) {
        if (self_ns[index])
            json_integer(json, NULL, self_ns[index]);
    }
    json_end_array(json);
    json_end_object(json);
}

bool export_speedscope_totals(loaded_run *run, const export_options *options, FILE *out,
                              error_info *error)
{
    const run_profile *profile = &run->profile;
    json_writer json = {.stream = out};
    sample_set samples = {0};
    bool ok = samples_load(run, options, &samples, error);

    if (ok) {
        speedscope_begin(&json, run);
        write_profile(&json, profile, &samples);
        speedscope_begin_frames(&json);
        for (size_t i = 0; i < profile->procedures.count; i++)
            speedscope_write_frame(&json, profile->procedures.items[i].label,
                                   &profile->procedures.items[i]);
        speedscope_finish(&json);
    }
    samples_free(&samples);
    return ok;
}
