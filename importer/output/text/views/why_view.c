/* The details of `nxprof why`: callee by callee, and thread by thread. CSV has only callees. */
#include "output/text/views/why_view.h"

#include "output/text/summary.h"
#include "output/text/views/wait_text.h"
#include "support/memory.h"

typedef ARRAY_OF(const why_node *) why_node_list;

enum { THREAD_ROWS = 8, DEEPEST_INDENT = 20 };

/* A table leaves out a callee that differs by less than this share of the slower call. */
static const double least_share = 0.005;

DEFINE_POINTER_ORDER(by_caller_most_extra_last, why_node, COMPARE(a->parent, b->parent),
                     COMPARE(why_extra(a->total), why_extra(b->total)), COMPARE(b, a));

DEFINE_POINTER_ORDER(most_different_first, why_node,
                     COMPARE(fabs(why_extra(b->total)), fabs(why_extra(a->total))), COMPARE(a, b));

/* The callees that differ most, with their callers. Node 0 is not among them. */
static why_node_list choose_nodes(const call_explanation *why, uint64_t limit, double least_seconds)
{
    const why_node *nodes = why->nodes.items;
    bool *is_chosen = memory_alloc(why->nodes.count, sizeof *is_chosen);
    why_node_list ranked = {0}, chosen = {0};

    for (size_t i = 1; i < why->nodes.count; i++) {
        if (fabs(why_extra(nodes[i].total)) >= least_seconds)
            *ARRAY_PUSH(&ranked) = &nodes[i];
    }
    ARRAY_SORT(&ranked, most_different_first);
    for (size_t i = 0; i < ranked.count && (!limit || chosen.count + 1 < limit); i++) {
        for (size_t at = (size_t)(ranked.items[i] - nodes); at && !is_chosen[at];
             at = nodes[at].parent) {
            is_chosen[at] = true;
            *ARRAY_PUSH(&chosen) = &nodes[at];
        }
    }
    ARRAY_FREE(&ranked);
    free(is_chosen);
    return chosen;
}

/* Node 0 and the callees that differ most, each before its own callees. The caller frees it. */
static why_node_list list_nodes(const call_explanation *why, uint64_t limit, double least_seconds)
{
    why_node_list chosen = choose_nodes(why, limit, least_seconds), waiting = {0}, listed = {0};
    size_t *firsts = memory_alloc(why->nodes.count, sizeof *firsts); /* of each node's callees */

    ARRAY_SORT(&chosen, by_caller_most_extra_last);
    for (size_t i = chosen.count; i-- > 0;)
        firsts[chosen.items[i]->parent] = i;
    *ARRAY_PUSH(&waiting) = why->nodes.items;
    while (waiting.count) {
        const why_node *node = waiting.items[--waiting.count];
        size_t index = (size_t)(node - why->nodes.items);

        *ARRAY_PUSH(&listed) = node;
        for (size_t i = firsts[index]; i < chosen.count && chosen.items[i]->parent == index; i++)
            *ARRAY_PUSH(&waiting) = chosen.items[i];
    }
    ARRAY_FREE(&chosen);
    ARRAY_FREE(&waiting);
    free(firsts);
    return listed;
}

static double usual_of(const call_explanation *why, const double pair[2])
{
    return why->usual.count ? pair[USUAL] : NAN;
}

static void write_pair(json_writer *json, const call_explanation *why, const char *key,
                       const double pair[2])
{
    json_number(json, key, pair[SLOW]);
    json_number(json, kept_format("usual_%s", key), usual_of(why, pair));
}

static void write_causes(json_writer *json, const call_explanation *why)
{
    static const char *const kinds[] = {[CAUSE_LONGER] = "longer",
                                        [CAUSE_MORE_OFTEN] = "more_often",
                                        [CAUSE_NEW] = "new",
                                        [CAUSE_WAITED] = "waited"};

    json_begin_array(json, "causes");
    FOR_EACH (const why_cause, cause, &why->causes) {
        json_begin_object(json, NULL);
        json_text(json, "kind", kinds[cause->kind]);
        json_text(json, "name", procedure_label(why->nodes.items[cause->node].procedure));
        json_text(json, "path", why_path_text(why, cause->inner));
        json_number(json, "extra_seconds", cause->extra);
        write_pair(json, why, "calls", cause->calls);
        write_pair(json, why, "seconds", cause->seconds);
        if (cause->chain.count)
            wait_chain_write(&why->schedule, &cause->chain, json, "chain");
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_samples(json_writer *json, const call_explanation *why)
{
    if (why->subject.run->profile.heap.is_recorded) {
        write_pair(json, why, "allocations", why->allocations);
        write_pair(json, why, "allocated_bytes", why->allocated_bytes);
    }
    json_integer(json, "samples", why->samples);
    if (!why->has_states)
        return;
    write_pair(json, why, "running_seconds", why->running);
    write_pair(json, why, "waiting_seconds", why->waiting);
    write_pair(json, why, "queued_seconds", why->queued);
    write_pair(json, why, "profiler_seconds", why->profiler);
    json_text(json, "line", why->line);
    json_begin_array(json, "places");
    FOR_EACH (const why_place, place, &why->places) {
        json_begin_object(json, NULL);
        json_text(json, "name", procedure_label(place->owner));
        json_text(json, "library", procedure_label(place->library));
        json_text(json, "state", place->is_waiting ? "waiting" : "running");
        write_pair(json, why, "seconds", place->seconds);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_node(sheet *out, const call_explanation *why, const why_node *node)
{
    const profile_procedure *p = node->procedure;
    const char *indent = kept_format(
        "%*s", 2 * (int)(node->depth < DEEPEST_INDENT ? node->depth : DEEPEST_INDENT), "");

    sheet_integer(out, "depth", (int64_t)node->depth);
    sheet_text(out, "name", p ? p->label : LOOP_FRAMES_NAME);
    sheet_name(out, "callee", indent, p ? p->name : "the frame", p ? p->remark : NULL)->style =
        STYLE_CYAN;
    sheet_number(out, "extra", UNIT_CHANGE, why->usual.count ? why_extra(node->total) : NAN);
    sheet_seconds(out, "inclusive_seconds", node->total[SLOW]);
    sheet_seconds(out, "usual_inclusive_seconds", usual_of(why, node->total));
    sheet_seconds(out, "self_seconds", node->own[SLOW]);
    sheet_seconds(out, "usual_self_seconds", usual_of(why, node->own));
    if (!p || p->has_calls) { /* the stand-in for untimed calls has none */
        sheet_number(out, "calls", UNIT_MEAN, node->calls[SLOW]);
        sheet_number(out, "usual_calls", UNIT_MEAN, usual_of(why, node->calls));
    }
}

static void print_callees(const call_explanation *why, uint64_t limit)
{
    static const sheet_column columns[] = {{"extra", "extra", 0},
                                           {"time", "inclusive_seconds", 0},
                                           {"usual", "usual_inclusive_seconds", DIM},
                                           {"self", "self_seconds", 2},
                                           {"usual", "usual_self_seconds", DIM | 1},
                                           {"calls", "calls", 0},
                                           {"usual", "usual_calls", DIM},
                                           {"procedure", "callee", 0},
                                           {0}};
    double slower = fmax(why->seconds[SLOW], why->seconds[USUAL]);
    why_node_list nodes =
        list_nodes(why, limit, limit && printing_for_people() ? least_share * slower : 0);
    sheet out;

    sheet_begin(&out, "callees",
                "depth,name,calls,usual_calls,inclusive_seconds,usual_inclusive_seconds,"
                "self_seconds,usual_self_seconds",
                columns);
    for (size_t i = 0; i < nodes.count; i++) {
        put_node(&out, why, nodes.items[i]);
        sheet_end_row(&out);
    }
    sheet_end(&out);
    sheet_footnote("traced time, from %s to %s on thread %s",
                   calls_format_moment(why->call.start_ns, why->call.duration_ns).text,
                   calls_format_moment(why->call.end_ns, why->call.duration_ns).text, why->thread);
    if (why->usual.count > 1)
        sheet_footnote("usual is the mean of %s near the median",
                       format_counted((int64_t)why->usual.count, subject_noun(&why->subject)).text);
    if (nodes.count < why->nodes.count)
        sheet_footnote(
            "%s differed less; --limit 0 shows all",
            format_counted((int64_t)(why->nodes.count - nodes.count), "more callee").text);
    ARRAY_FREE(&nodes);
}

static void print_threads(const call_explanation *why)
{
    static const sheet_column columns[] = {{"meanwhile, thread", "thread", 0},
                                           {"held it up", "awaited_seconds", IF_ANY},
                                           {"ran", "running_seconds", 0},
                                           {"waited", "waiting_seconds", 0},
                                           {"queued", "queued_seconds", IF_ANY | 1},
                                           {"mostly", "seconds", 0},
                                           {"in", "place", 0},
                                           {0}};
    size_t shown = rows_shown(printing_for_people() ? THREAD_ROWS : 0, why->threads.count);
    sheet out;

    sheet_begin_extra(&out, "threads",
                      "process_id,system_thread_id,thread_name,running_seconds,waiting_seconds,"
                      "queued_seconds,name,library,seconds,awaited_seconds",
                      columns);
    for (size_t i = 0; i < shown; i++) {
        const why_thread *thread = &why->threads.items[i];

        sheet_integer(&out, "process_id", thread->key.process_id);
        sheet_integer(&out, "system_thread_id", thread->key.system_id);
        sheet_text(&out, "thread_name", thread->name);
        sheet_printf(&out, "thread", UNIT_TEXT, "%lld%s%s", (long long)thread->key.system_id,
                     *thread->name ? " " : "", thread->name);
        sheet_seconds(&out, "awaited_seconds", why->schedule.waits ? thread->awaited : NAN);
        sheet_seconds(&out, "running_seconds", thread->running);
        sheet_seconds(&out, "waiting_seconds", thread->waiting);
        sheet_seconds(&out, "queued_seconds", thread->queued);
        sheet_text(&out, "name", procedure_label(thread->procedure));
        sheet_text(&out, "library", procedure_label(thread->library));
        sheet_name(&out, "place", NULL, why_place_text(thread->procedure, thread->library), NULL)
            ->style = STYLE_CYAN;
        sheet_seconds(&out, "seconds", thread->seconds);
        sheet_end_row(&out);
    }
    sheet_end(&out);
    if (shown < why->threads.count)
        sheet_footnote("%s; --format json has all",
                       format_counted((int64_t)(why->threads.count - shown), "more thread").text);
}

static void write_summary(json_writer *json, const call_explanation *why)
{
    run_write_json(why->subject.run, json, "run");
    json_text(json, "name",
              why->subject.procedure ? procedure_label(why->subject.procedure) : LOOP_FRAMES_NAME);
    json_integer(json, "call", why->call.place.number);
    json_text(json, "thread", why->thread);
    json_number(json, "start_seconds", ns_to_seconds(why->call.start_ns));
    json_integer(json, "cut_off", why->call.is_cut);
    json_integer(json, "compared_calls", (int64_t)why->usual.count);
    write_pair(json, why, "seconds", why->seconds);
    write_causes(json, why);
    write_samples(json, why);
    print_threads(why);
    json_begin_array(json, "marks");
    for (size_t i = 0; i < why->marks.count; i++)
        json_text(json, NULL, why->marks.items[i].text);
    json_end_array(json);
}

void why_print(const call_explanation *why, uint64_t limit)
{
    if (printing_for_people())
        why_print_sentences(why);
    else
        write_summary(sheet_json(), why);
    print_callees(why, limit);
    if (printing_for_people())
        print_threads(why);
}
