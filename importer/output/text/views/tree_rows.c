/* A call tree as CSV or JSON. The fields of samples come last, in a tree of a sampled time. */
#include "output/text/views/tree_view.h"

#include "output/text/records.h"
#include "output/text/summary.h"
#include "support/memory.h"

#define TRACED_FIELDS                                                                              \
    "id,parent_id,depth,name,stable_id_hex,calls,unwind_returns,untimed_calls,open_frames,"        \
    "folded_levels,self_seconds,inclusive_seconds,open_self_seconds,measured_seconds"
#define SAMPLED_FIELDS                                                                             \
    ",module_name,samples,running_seconds,inclusive_running_seconds,inclusive_margin_seconds,"     \
    "waiting_seconds,inclusive_waiting_seconds"

/* `is_known` is false for a node that only samples saw. */
static void write_traced(record_writer *out, const call_node *node, bool is_known)
{
    const int64_t counts[] = {node->calls, node->unwind_returns, node->untimed_calls,
                              node->open_frames};
    const double times[] = {node->self_seconds, node->inclusive_seconds, node->open_self_seconds,
                            node->traced_seconds};

    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (is_known)
            records_integer(out, counts[i]);
        else
            records_skip(out, 1);
    }
    records_integer(out, (int64_t)node->recursion);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        records_number(out, is_known ? times[i] : NAN);
}

static void write_sampled(record_writer *out, const run_profile *profile, const call_node *node)
{
    records_text(out, node->procedure->module_name);
    records_integer(out, node->samples);
    records_number(out, node->running_seconds);
    records_number(out, node->inclusive_running_seconds);
    records_number(out, profile_margin(profile, node->inclusive_running_seconds));
    records_number(out, node->waiting_seconds);
    records_number(out, node->inclusive_waiting_seconds);
}

void tree_write_rows(const loaded_run *run, const call_tree *tree, const tree_view *view)
{
    bool is_sampled = tree->time != TIME_TRACED, descend = true;
    record_writer out;

    records_open(&out, view->format);
    run_write_json(run, &out.json, "run");
    records_begin_rows(&out, "nodes", is_sampled ? TRACED_FIELDS SAMPLED_FIELDS : TRACED_FIELDS);
    for (size_t index = 0; (index = call_tree_next(tree, index, descend));) {
        const call_node *node = &tree->nodes.items[index];

        descend = tree_shows_children(tree, view, index);
        if (tree_is_small(tree, view, index))
            continue;
        records_integer(&out, (int64_t)index);
        records_integer(&out, (int64_t)node->parent);
        records_integer(&out, (int64_t)node->depth - 1);
        records_text(&out, node->procedure->name);
        records_text(&out, procedure_id(node->procedure));
        write_traced(&out, node, !is_sampled || node->calls || node->open_frames);
        if (is_sampled)
            write_sampled(&out, &run->profile, node);
    }
    records_close(&out);
}
