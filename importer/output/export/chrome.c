/* The Trace Event format of Chrome and Perfetto.
 *
 * Each call is a begin and an end event. With a start and a duration instead, a viewer would add
 * the two in floating point, and could find a callee ending after its caller. */
#include "output/export/export.h"

#include "input/id_map.h"
#include "output/text/summary.h"
#include "support/memory.h"

/* Times are microseconds. Windows's thread ids are far below the made-up ones. */
enum { NS_DECIMALS = 3, PS_DECIMALS = 6, PS_PER_NS = 1000, FIRST_MADE_UP_ID = 1000000001 };

typedef enum { PHASE_BEGIN, PHASE_END, PHASE_INSTANT, PHASE_NAME, PHASES } event_phase;

typedef struct {
    json_writer json;
    const run_profile *profile;
    string_list names; /* quoted; by timeline_name_index */
    id_map tracks;     /* by process and thread id, and for a process by thread 0 */
    int64_t process_id, track_id, next_made_up_id;
    int64_t last_ns, ties;
    byte_buffer members[PHASES]; /* with which each phase's events on this track begin */
} chrome_writer;

static void prepare_members(chrome_writer *writer)
{
    static const char *const letters[PHASES] = {"B", "E", "i", "M"};

    for (size_t phase = 0; phase < PHASES; phase++) {
        json_writer members = {0};

        json_text(&members, "ph", letters[phase]);
        json_integer(&members, "pid", writer->process_id);
        json_integer(&members, "tid", writer->track_id);
        buffer_free(&writer->members[phase]);
        writer->members[phase] = members.out;
    }
}

static void begin_event(chrome_writer *writer, event_phase phase)
{
    json_new_line(&writer->json);
    json_begin_object(&writer->json, NULL);
    json_raw(&writer->json, NULL, buffer_text(&writer->members[phase]));
}

static void write_name(chrome_writer *writer, const char *kind, const char *name)
{
    begin_event(writer, PHASE_NAME);
    json_text(&writer->json, "name", kind);
    json_begin_object(&writer->json, "args");
    json_text(&writer->json, "name", name);
    json_end_object(&writer->json);
    json_end_object(&writer->json);
}

static bool claim(chrome_writer *writer, int64_t thread_id)
{
    return (*id_map_at(&writer->tracks,
                       id_pair((uint64_t)writer->process_id, (uint64_t)thread_id)))++ == 0;
}

/* Tracks that shared an id would be mixed up, so fibers and reused thread ids get their own. */
static void begin_track(void *context, const timeline_track *track)
{
    chrome_writer *writer = context;

    writer->process_id = track->process_id;
    writer->track_id = track->thread_id;
    writer->last_ns = -1;
    while (!writer->track_id || !claim(writer, writer->track_id))
        writer->track_id = writer->next_made_up_id++;
    prepare_members(writer);
    if (claim(writer, 0))
        write_name(writer, "process_name", track->process_name);
    write_name(writer, "thread_name", track->name);
}

/* speedscope reorders events that share a time. Picoseconds keep them apart, and round away. */
static void write_time(chrome_writer *writer, int64_t time_ns)
{
    if (time_ns != writer->last_ns)
        writer->ties = 0;
    else if (writer->ties + 1 < PS_PER_NS / 2)
        writer->ties++;
    writer->last_ns = time_ns;
    if (writer->ties && time_ns < INT64_MAX / PS_PER_NS)
        json_fixed(&writer->json, "ts", time_ns * PS_PER_NS + writer->ties, PS_DECIMALS);
    else
        json_fixed(&writer->json, "ts", time_ns, NS_DECIMALS);
}

static const char *category_of(const timeline_call *call)
{
    if (!call->procedure)
        return call->is_mark ? "mark" : call->merged_calls ? "merged" : "frame";
    if (call->procedure->is_zone)
        return call->was_unwound ? "zone,unwound" : "zone";
    return call->was_unwound ? "unwound" : NULL;
}

/* speedscope pairs events by name, so an end repeats it. */
static void write_call(chrome_writer *writer, event_phase phase, const timeline_call *call,
                       int64_t time_ns)
{
    begin_event(writer, phase);
    write_time(writer, time_ns);
    if (call->procedure)
        json_raw(&writer->json, "name",
                 writer->names.items[timeline_name_index(writer->profile, call)]);
    else
        json_text(&writer->json, "name", call->text);
    if (category_of(call))
        json_text(&writer->json, "cat", category_of(call));
    if (call->merged_calls && phase == PHASE_BEGIN) {
        json_begin_object(&writer->json, "args");
        json_integer(&writer->json, "calls", call->merged_calls);
        json_end_object(&writer->json);
    }
    json_end_object(&writer->json);
}

static void enter(void *context, const timeline_call *call, int64_t time_ns)
{
    write_call(context, call->is_mark ? PHASE_INSTANT : PHASE_BEGIN, call, time_ns);
}

static void leave(void *context, const timeline_call *call, int64_t time_ns)
{
    if (!call->is_mark)
        write_call(context, PHASE_END, call, time_ns);
}

static void quote_names(chrome_writer *writer)
{
    for (size_t i = 0; i < SPAN_KINDS * writer->profile->procedures.count; i++) {
        char *name = text_format("%s%s", writer->profile->procedures.items[i / SPAN_KINDS].label,
                                 span_remark(i % SPAN_KINDS));
        byte_buffer quoted = {0};

        json_quote(&quoted, name);
        strings_add_owned(&writer->names, buffer_take(&quoted));
        free(name);
    }
}

bool export_chrome(loaded_run *run, const export_options *options, FILE *out, error_info *error)
{
    chrome_writer writer = {
        .json.stream = out, .profile = &run->profile, .next_made_up_id = FIRST_MADE_UP_ID};
    const timeline_sink sink = {&writer, begin_track, enter, leave, NULL};

    if (!timeline_check(run, error))
        return false;
    quote_names(&writer);
    json_begin_object(&writer.json, NULL);
    json_text(&writer.json, "displayTimeUnit", "ns");
    json_begin_array(&writer.json, "traceEvents");
    timeline_replay(run, &options->timeline, &sink);
    chrome_write_waits(run, &options->timeline, writer.next_made_up_id, &writer.json);

    bool ok = query_check(error);
    if (ok) { /* a part must not parse as the whole */
        json_end_array(&writer.json);
        json_new_line(&writer.json);
        run_write_json(run, &writer.json, "otherData");
        json_end_object(&writer.json);
    }
    json_finish(&writer.json);
    for (size_t phase = 0; phase < PHASES; phase++)
        buffer_free(&writer.members[phase]);
    strings_free(&writer.names);
    id_map_free(&writer.tracks);
    return ok;
}
