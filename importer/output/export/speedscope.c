/* speedscope's own format, with an evented profile for each track.
 *
 * Events name frames by index. The frames come last, when it is known which are needed. */
#include "output/export/speedscope.h"

#include "output/export/export.h"
#include "support/memory.h"

#include <inttypes.h>

typedef struct {
    const profile_procedure *procedure; /* or NULL */
    const char *name;
} speedscope_frame;

typedef struct {
    json_writer json;
    const run_profile *profile;
    size_t *frame_of;    /* by timeline_name_index: one more than the index */
    size_t merged_frame; /* likewise */
    ARRAY_OF(speedscope_frame) frames;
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

void speedscope_begin(json_writer *json, const loaded_run *run)
{
    json_begin_object(json, NULL);
    json_text(json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_text(json, "exporter", "nxprof " NXP_VERSION);
    json_text(json, "name", run->input.run_name);
    json_begin_array(json, "profiles");
}

void speedscope_begin_frames(json_writer *json)
{
    json_end_array(json);
    json_begin_object(json, "shared");
    json_begin_array(json, "frames");
}

void speedscope_write_frame(json_writer *json, const char *name, const profile_procedure *procedure)
{
    json_new_line(json);
    json_begin_object(json, NULL);
    json_text(json, "name", name);
    if (procedure)
        json_text(json, "file", procedure->source_file);
    if (procedure && procedure->source_line)
        json_integer(json, "line", procedure->source_line);
    json_end_object(json);
}

void speedscope_finish(json_writer *json)
{
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
    json_finish(json);
}

bool export_speedscope(loaded_run *run, const export_options *options, FILE *out, error_info *error)
{
    if (!timeline_check(run, error))
        return false;

    speedscope_writer writer = {
        .json.stream = out,
        .profile = &run->profile,
        .frame_of = memory_alloc(SPAN_KINDS * run->profile.procedures.count + 1, sizeof(size_t)),
        .start_ns = seconds_to_ns(options->window.from_seconds)};
    const timeline_sink sink = {&writer, begin_track, enter, leave, end_track};

    speedscope_begin(&writer.json, run);
    timeline_replay(run, &options->window, &sink);

    bool ok = query_check(error);
    if (ok) { /* a part must not parse as the whole */
        speedscope_begin_frames(&writer.json);
        for (size_t i = 0; i < writer.frames.count; i++)
            speedscope_write_frame(&writer.json, writer.frames.items[i].name,
                                   writer.frames.items[i].procedure);
        speedscope_finish(&writer.json);
    } else {
        json_finish(&writer.json);
    }
    ARRAY_FREE(&writer.frames);
    free(writer.frame_of);
    return ok;
}
