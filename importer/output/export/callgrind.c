/* Callgrind's text format: each procedure's self time, and its calls with their time.
 *
 * Readers add up the calls into a procedure to get its inclusive time. So a call that re-enters a
 * procedure is counted but has no time, and recursion counts once, as in the views. */
#include "analysis/edges.h"
#include "analysis/id_map.h"
#include "output/export/samples.h"
#include "output/text/units.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    FILE *out;
    const run_profile *profile;
    bool *is_named; /* by procedure; later mentions give only its number */
} callgrind_writer;

/* The caller of a procedure's root calls, where it has other callers too. */
static const profile_procedure outside = {
    .label = "(no recorded caller)", .source_file = "", .module_name = ""};

typedef struct {
    size_t on_stack; /* its frames above the node being visited */
    size_t reentry;  /* one more than the index of an edge that re-enters it, or 0 */
    double seconds;  /* on the edges into it */
    bool has_callers;
} callee_state;

typedef struct {
    const run_profile *profile;
    bool with_open;
    edge_list *edges;
    id_map places;         /* by caller and callee: one more than the edge's index */
    callee_state *callees; /* by procedure */
} edge_builder;

static int64_t calls_of(const edge_builder *builder, const call_node *node)
{
    return node->calls + (builder->with_open ? node->open_frames : 0);
}

static callee_state *callee_of(const edge_builder *builder, const profile_procedure *procedure)
{
    return &builder->callees[profile_index(builder->profile, procedure)];
}

static void add_call(edge_builder *builder, const call_node *parent, const call_node *node)
{
    size_t callee = profile_index(builder->profile, node->procedure);
    size_t caller = parent->procedure ? profile_index(builder->profile, parent->procedure) + 1 : 0;
    size_t *place = id_map_at(&builder->places, id_pair(caller, callee));

    if (!*place) {
        *ARRAY_PUSH(builder->edges) =
            (call_edge){.caller = caller ? parent->procedure : &outside, .callee = node->procedure};
        *place = builder->edges->count;
    }

    call_edge *edge = &builder->edges->items[*place - 1];
    callee_state *state = &builder->callees[callee];
    double seconds = builder->with_open ? node->total_seconds : node->inclusive_seconds;

    edge->calls += calls_of(builder, node);
    state->has_callers |= caller != 0;
    if (state->on_stack++ > 0) {
        state->reentry = *place;
    } else {
        edge->inclusive_seconds += seconds;
        state->seconds += seconds;
    }
}

/* A call that re-entered an open frame is inside no completed call, so the views do count its time.
 * Stacks cannot tell it from the other re-entries, but it is what the edges lack. */
static void add_reentries(const edge_builder *builder)
{
    for (size_t i = 0; i < builder->edges->count; i++) {
        call_edge *edge = &builder->edges->items[i];
        const callee_state *state = callee_of(builder, edge->callee);

        if (state->reentry == i + 1 && edge->callee->open_frames)
            edge->inclusive_seconds += fmax(edge->callee->inclusive_seconds - state->seconds, 0);
    }
}

static void edges_from_tree(const run_profile *profile, const call_tree *tree, bool with_open,
                            edge_list *edges)
{
    const call_node *nodes = tree->nodes.items;
    edge_builder builder = {.profile = profile,
                            .with_open = with_open,
                            .edges = edges,
                            .callees =
                                memory_alloc(profile->procedures.count + 1, sizeof(callee_state))};
    size_t kept = 0;

    for (size_t last = 0, index; (index = call_tree_next(tree, last, true)); last = index) {
        for (; last != nodes[index].parent; last = nodes[last].parent)
            callee_of(&builder, nodes[last].procedure)->on_stack -=
                calls_of(&builder, &nodes[last]) > 0;
        if (calls_of(&builder, &nodes[index]) > 0)
            add_call(&builder, &nodes[nodes[index].parent], &nodes[index]);
    }
    add_reentries(&builder);
    for (size_t i = 0; i < edges->count; i++) {
        const call_edge *edge = &edges->items[i];

        if (edge->caller != &outside || callee_of(&builder, edge->callee)->has_callers)
            edges->items[kept++] = *edge;
    }
    edges->count = kept;
    id_map_free(&builder.places);
    free(builder.callees);
}

/* The views have no edge for a root call. */
static void add_root_calls(const run_profile *profile, edge_list *edges)
{
    call_edge *sums = memory_alloc(profile->procedures.count + 1, sizeof *sums);

    for (size_t i = 0; i < edges->count; i++) {
        call_edge *sum = &sums[profile_index(profile, edges->items[i].callee)];

        sum->calls += edges->items[i].calls;
        sum->inclusive_seconds += edges->items[i].inclusive_seconds;
    }
    for (size_t i = 0; i < profile->procedures.count; i++) {
        const profile_procedure *p = &profile->procedures.items[i];

        if (sums[i].calls && sums[i].calls < p->calls)
            *ARRAY_PUSH(edges) = (call_edge){
                .caller = &outside,
                .callee = p,
                .calls = p->calls - sums[i].calls,
                .inclusive_seconds = fmax(p->inclusive_seconds - sums[i].inclusive_seconds, 0)};
    }
    free(sums);
}

static bool load_edges(const loaded_run *run, bool with_open, edge_list *edges, error_info *error)
{
    if (run->health.format2_traces && run->input.thread) {
        error_set(error, "format 2 has callers only for all threads together");
        return error_hint(error, "leave out --thread");
    }
    if (run->health.format2_traces) {
        if (!edges_load(&run->input, &run->profile, edges, error))
            return false;
        add_root_calls(&run->profile, edges);
        return true;
    }

    call_tree tree = {0};
    bool ok = call_tree_load(&run->input, &run->profile, (call_tree_shape){0}, &tree, error);
    if (ok)
        edges_from_tree(&run->profile, &tree, with_open, edges);
    call_tree_free(&tree);
    return ok;
}

static void write_text_line(FILE *out, const char *start, const char *text)
{
    char *printable = utf8_printable(text);

    fprintf(out, "%s%s\n", start, *printable ? printable : "???");
    free(printable);
}

/* Writes the lines that choose a procedure: as the one described, or with "c" as a callee. */
static void write_position(callgrind_writer *writer, const char *role, const profile_procedure *p)
{
    const char *keys[] = {"ob", *role ? "fi" : "fl", "fn"};
    const char *texts[] = {p->module_name, p->source_file, p->label};
    size_t index =
        p == &outside ? writer->profile->procedures.count : profile_index(writer->profile, p);

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        fprintf(writer->out, "%s%s=(%zu)", role, keys[i], index + 1);
        if (writer->is_named[index])
            fputc('\n', writer->out);
        else
            write_text_line(writer->out, " ", texts[i]);
    }
    writer->is_named[index] = true;
}

static int64_t self_ns(const profile_procedure *p, const export_options *options)
{
    return seconds_to_ns(options->with_open ? procedure_measured_seconds(p) : p->self_seconds);
}

static void write_header(const loaded_run *run, const export_options *options, FILE *out)
{
    double total_ns = 0;

    for (size_t i = 0; i < run->profile.procedures.count; i++)
        total_ns += (double)self_ns(&run->profile.procedures.items[i], options);
    fputs("# callgrind format\nversion: 1\ncreator: nxprof " NXP_VERSION "\n", out);
    write_text_line(out, "cmd: ", run->input.run_name);
    for (size_t i = 0; i < run->health.notes.count; i++)
        write_text_line(out, "desc: Note: ", run->health.notes.items[i].text);
    fprintf(out, "positions: line\nevent: ns : Time in nanoseconds\nevents: ns\nsummary: %.0f\n",
            total_ns);
}

/* The format lets a procedure appear more than once, so the edges need no order. */
static void write_costs(callgrind_writer *writer, const export_options *options,
                        const edge_list *edges)
{
    const call_edge *previous = NULL;

    for (size_t i = 0; i < writer->profile->procedures.count; i++) {
        const profile_procedure *p = &writer->profile->procedures.items[i];

        if (!procedure_ran(p))
            continue;
        fputc('\n', writer->out);
        write_position(writer, "", p);
        fprintf(writer->out, "%" PRId64 " %" PRId64 "\n", p->source_line, self_ns(p, options));
    }
    for (size_t i = 0; i < edges->count; i++) {
        const call_edge *edge = &edges->items[i];

        if (!edge->calls)
            continue;
        if (!previous || edge->caller != previous->caller) {
            fputc('\n', writer->out);
            write_position(writer, "", edge->caller);
        }
        previous = edge;
        write_position(writer, "c", edge->callee);
        fprintf(writer->out, "calls=%" PRId64 " %" PRId64 "\n%" PRId64 " %" PRId64 "\n",
                edge->calls, edge->callee->source_line, edge->caller->source_line,
                seconds_to_ns(edge->inclusive_seconds));
    }
}

bool export_callgrind(loaded_run *run, const export_options *options, FILE *out, error_info *error)
{
    callgrind_writer writer = {out, &run->profile,
                               memory_alloc(run->profile.procedures.count + 1, sizeof(bool))};
    edge_list edges = {0};
    bool ok = load_edges(run, options->with_open, &edges, error);

    if (ok) {
        write_header(run, options, out);
        write_costs(&writer, options, &edges);
        samples_note_open_time(run, options);
    }
    ARRAY_FREE(&edges);
    free(writer.is_named);
    return ok;
}
