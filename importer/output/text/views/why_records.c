/* `nxprof why` for programs. CSV has the callees alone. */
#include "output/text/views/why_view.h"

#include "output/text/summary.h"

static const char *name_of(const profile_procedure *procedure)
{
    return procedure ? procedure->label : NULL;
}

static double usual_of(const call_explanation *why, const double pair[2])
{
    return why->usual.count ? pair[USUAL] : NAN;
}

static void write_pair(json_writer *json, const call_explanation *why, const char *key,
                       const double pair[2])
{
    short_text usual_key;

    snprintf(usual_key.text, sizeof usual_key.text, "usual_%s", key);
    json_number(json, key, pair[SLOW]);
    json_number(json, usual_key.text, usual_of(why, pair));
}

static void write_causes(json_writer *json, const call_explanation *why)
{
    static const char *const kinds[] = {
        [CAUSE_LONGER] = "longer", [CAUSE_MORE_OFTEN] = "more_often", [CAUSE_NEW] = "new"};

    json_begin_array(json, "causes");
    for (size_t i = 0; i < why->causes.count; i++) {
        const why_cause *cause = &why->causes.items[i];
        char *path = why_path_text(why, cause->inner);

        json_begin_object(json, NULL);
        json_text(json, "kind", kinds[cause->kind]);
        json_text(json, "name", name_of(why->nodes.items[cause->node].procedure));
        json_text(json, "path", path);
        json_number(json, "extra_seconds", cause->extra);
        write_pair(json, why, "calls", cause->calls);
        write_pair(json, why, "seconds", cause->seconds);
        json_end_object(json);
        free(path);
    }
    json_end_array(json);
}

static void write_samples(json_writer *json, const call_explanation *why)
{
    json_integer(json, "samples", why->samples);
    if (!why->has_states)
        return;
    write_pair(json, why, "running_seconds", why->running);
    write_pair(json, why, "waiting_seconds", why->waiting);
    write_pair(json, why, "queued_seconds", why->queued);
    write_pair(json, why, "profiler_seconds", why->profiler);
    json_text(json, "line", why->line);
    json_begin_array(json, "places");
    for (size_t i = 0; i < why->places.count; i++) {
        const why_place *place = &why->places.items[i];

        json_begin_object(json, NULL);
        json_text(json, "name", name_of(place->owner));
        json_text(json, "library", name_of(place->library));
        json_text(json, "state", place->is_waiting ? "waiting" : "running");
        write_pair(json, why, "seconds", place->seconds);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_meanwhile(json_writer *json, const call_explanation *why)
{
    json_begin_array(json, "threads");
    for (size_t i = 0; i < why->threads.count; i++) {
        const why_thread *thread = &why->threads.items[i];

        json_begin_object(json, NULL);
        json_integer(json, "process_id", thread->key.process_id);
        json_integer(json, "system_thread_id", thread->key.system_id);
        json_text(json, "thread_name", thread->name);
        json_number(json, "running_seconds", thread->running);
        json_number(json, "waiting_seconds", thread->waiting);
        json_number(json, "queued_seconds", thread->queued);
        json_text(json, "name", name_of(thread->procedure));
        json_text(json, "library", name_of(thread->library));
        json_number(json, "seconds", thread->seconds);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "marks");
    for (size_t i = 0; i < why->marks.count; i++)
        json_text(json, NULL, why->marks.items[i].text);
    json_end_array(json);
}

static void write_summary(json_writer *json, const call_explanation *why)
{
    run_write_json(why->subject.run, json, "run");
    json_text(json, "name", why->subject.procedure ? name_of(why->subject.procedure) : FRAMES_NAME);
    json_integer(json, "call", why->call.place.number);
    json_text(json, "thread", why->thread);
    json_number(json, "start_seconds", ns_to_seconds(why->call.start_ns));
    json_integer(json, "cut_off", why->call.is_cut);
    json_integer(json, "compared_calls", (int64_t)why->usual.count);
    write_pair(json, why, "seconds", why->seconds);
    write_causes(json, why);
    write_samples(json, why);
    write_meanwhile(json, why);
}

void why_write_records(const call_explanation *why, int format, uint64_t limit)
{
    why_node_list nodes = why_list_nodes(why, limit, 0);
    record_writer records;

    records_open(&records, format);
    if (format == FORMAT_JSON)
        write_summary(&records.json, why);
    records_begin_rows(&records, "callees",
                       "depth,name,calls,usual_calls,inclusive_seconds,usual_inclusive_seconds,"
                       "self_seconds,usual_self_seconds");
    for (size_t i = 0; i < nodes.count; i++) {
        const why_node *node = nodes.items[i];
        const double unknown[] = {NAN, NAN};
        const double *pairs[] = {why_has_calls(node) ? node->calls : unknown, node->total,
                                 node->own};

        records_integer(&records, (int64_t)node->depth);
        records_text(&records, node->procedure ? name_of(node->procedure) : FRAMES_NAME);
        for (size_t j = 0; j < 3; j++) {
            records_number(&records, pairs[j][SLOW]);
            records_number(&records, usual_of(why, pairs[j]));
        }
    }
    records_close(&records);
    ARRAY_FREE(&nodes);
}
