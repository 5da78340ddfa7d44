/* speedscope's own format: an evented profile for each track, or for a sampled time one profile
 * with a weight for each stack.
 *
 * Both name frames by index. The frames come last, when it is known which are needed. */
#include "output/export/samples.h"

#include "support/memory.h"

#include <inttypes.h>

typedef struct {
    const profile_procedure *procedure; /* or NULL */
    const char *name;
} speedscope_frame;

typedef ARRAY_OF(speedscope_frame) frame_list;

typedef struct {
    json_writer json;
    const run_profile *profile;
    size_t *frame_of;    /* by timeline_name_index: one more than the index */
    size_t merged_frame; /* likewise */
    frame_list frames;
    int64_t start_ns, now_ns;
} speedscope_writer;

static void begin_track(void *context, const timeline_track *track)
{
    speedscope_writer *writer = context;
    const char *name =
        kept_format("%s (%" PRId64 "): %s", track->process_name, track->process_id, track->name);

    json_new_line(&writer->json);
    json_begin_object(&writer->json, NULL);
    json_text(&writer->json, "type", "evented");
    json_text(&writer->json, "name", name);
    json_text(&writer->json, "unit", "nanoseconds");
    json_integer(&writer->json, "startValue", writer->now_ns = writer->start_ns);
    json_begin_array(&writer->json, "events");
}

/* A program's frames and marks do not nest, so the one that is left is the latest. */
static size_t find_frame(speedscope_writer *writer, const timeline_call *call, bool is_entry)
{
    if (call->merged_calls && writer->merged_frame)
        return writer->merged_frame - 1;
    if (!call->procedure) {
        if (is_entry)
            *ARRAY_PUSH(&writer->frames) = (speedscope_frame){NULL, kept_copy(call->text)};
        if (call->merged_calls)
            writer->merged_frame = writer->frames.count;
        return writer->frames.count - 1;
    }

    size_t *frame = &writer->frame_of[timeline_name_index(writer->profile, call)];
    if (!*frame) {
        *ARRAY_PUSH(&writer->frames) = (speedscope_frame){
            call->procedure, kept_format("%s%s", call->procedure->label, span_remark(call->span))};
        *frame = writer->frames.count;
    }
    return *frame - 1;
}

static void write_event(speedscope_writer *writer, const char *type, const timeline_call *call,
                        int64_t time_ns)
{
    json_begin_object(&writer->json, NULL);
    json_text(&writer->json, "type", type);
    json_integer(&writer->json, "frame", (int64_t)find_frame(writer, call, *type == 'O'));
    json_integer(&writer->json, "at", writer->now_ns = time_ns);
    json_end_object(&writer->json);
}

static void enter(void *context, const timeline_call *call, int64_t time_ns)
{
    speedscope_writer *writer = context;

    json_new_line(&writer->json);
    write_event(writer, "O", call, time_ns);
}

static void leave(void *context, const timeline_call *call, int64_t time_ns)
{
    write_event(context, "C", call, time_ns);
}

static void end_track(void *context)
{
    speedscope_writer *writer = context;

    json_end_array(&writer->json);
    json_integer(&writer->json, "endValue", writer->now_ns);
    json_end_object(&writer->json);
}

static void begin_file(json_writer *json, const loaded_run *run)
{
    json_begin_object(json, NULL);
    json_text(json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_text(json, "exporter", "nxprof " NXP_VERSION);
    json_text(json, "name", run->input.run_name);
    json_begin_array(json, "profiles");
}

static void write_frames(json_writer *json, const frame_list *frames)
{
    json_end_array(json);
    json_begin_object(json, "shared");
    json_begin_array(json, "frames");
    FOR_EACH (const speedscope_frame, frame, frames) {
        json_new_line(json);
        json_begin_object(json, NULL);
        json_text(json, "name", frame->name);
        if (frame->procedure)
            json_text(json, "file", frame->procedure->source_file);
        if (frame->procedure && frame->procedure->source_line)
            json_integer(json, "line", frame->procedure->source_line);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

/* A file that a failure cut short is left open, so that it does not parse as the whole. */
static bool end_file(json_writer *json, frame_list *frames, error_info *error)
{
    bool ok = query_check(error);

    if (ok)
        write_frames(json, frames);
    json_finish(json);
    ARRAY_FREE(frames);
    return ok;
}

bool export_speedscope(loaded_run *run, const export_options *options, FILE *out, error_info *error)
{
    if (!timeline_check(run, error))
        return false;

    speedscope_writer writer = {
        .json.stream = out,
        .profile = &run->profile,
        .frame_of = memory_alloc(SPAN_KINDS * run->profile.procedures.count + 1, sizeof(size_t)),
        .start_ns = seconds_to_ns(options->timeline.from_seconds)};
    const timeline_sink sink = {&writer, begin_track, enter, leave, end_track};

    begin_file(&writer.json, run);
    timeline_replay(run, &options->timeline, &sink);
    free(writer.frame_of);
    return end_file(&writer.json, &writer.frames, error);
}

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
    frame_list frames = {0};
    bool ok = samples_load(run, options, &samples, error);

    if (ok) {
        begin_file(&json, run);
        write_profile(&json, profile, &samples);
        FOR_EACH (const profile_procedure, p, &profile->procedures)
            *ARRAY_PUSH(&frames) = (speedscope_frame){p, p->label};
        ok = end_file(&json, &frames, error);
    }
    samples_free(&samples);
    return ok;
}
