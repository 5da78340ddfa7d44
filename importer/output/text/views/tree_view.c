/* Prunes the tree while walking it. A table says that it did, and where much is gone. */
#include "output/text/views/tree_view.h"

#include "output/text/figures.h"
#include "output/text/summary.h"
#include "output/text/width.h"
#include "support/memory.h"

#define TRACED_FIELDS                                                                              \
    "id,parent_id,depth,name,stable_id_hex,calls,unwind_returns,untimed_calls,open_frames,"        \
    "folded_levels,self_seconds,inclusive_seconds,open_self_seconds,measured_seconds"
#define SAMPLED_FIELDS                                                                             \
    ",module_name,samples,running_seconds,inclusive_running_seconds,inclusive_margin_seconds,"     \
    "waiting_seconds,inclusive_waiting_seconds"

enum {
    TRACED_COLUMNS = 58, /* for the figures and a name */
    SAMPLED_COLUMNS = 70,
    DEPTH_COLUMNS = 4,
    LEAST_INDENT = 8,
    MOST_INDENT = 200,
};

typedef struct {
    const run_profile *profile;
    const call_tree *tree;
    const tree_view *view;
    const profile_procedure *subject; /* the root that the current row is under */
    double *rest_seconds;             /* by node: its time and that of its later siblings */
    const char *inclusive_field;      /* for a figure of the heap */
    double least_seconds;             /* of a node that is shown */
    size_t indent_room;
    bool is_narrow;      /* a level takes one column, not two */
    bool has_path_calls; /* each traced call has its stack, so a row can count its own */
    bool pruned, has_bounds;
    sheet out;
} tree_printer;

static bool is_small(const tree_printer *printer, size_t node)
{
    return printer->tree->nodes.items[node].total_seconds < printer->least_seconds;
}

static bool shows_children(const tree_printer *printer, size_t node)
{
    const call_node *parent = &printer->tree->nodes.items[node];

    return parent->depth != printer->view->max_depth && !is_small(printer, parent->first_child);
}

static double *sum_rests(const call_tree *tree)
{
    const call_node *nodes = tree->nodes.items;
    double *rests = memory_alloc(tree->nodes.count, sizeof *rests);

    for (size_t parent = 0; parent < tree->nodes.count; parent++) {
        double rest = 0;

        for (size_t at = nodes[parent].first_child; at; at = nodes[at].next_sibling)
            rest += nodes[at].total_seconds;
        for (size_t at = nodes[parent].first_child; at; at = nodes[at].next_sibling) {
            rests[at] = fmax(rest, nodes[at].total_seconds);
            rest -= nodes[at].total_seconds;
        }
    }
    return rests;
}

/* Small siblings share one row, if together they are not small. */
static bool starts_a_row(const tree_printer *printer, size_t node)
{
    return node && printer->rest_seconds[node] >= printer->least_seconds;
}

/* The lines that lead to a node. Where they would not fit, its depth stands for the outer ones. */
static char *make_guides(const tree_printer *printer, size_t node)
{
    const call_node *nodes = printer->tree->nodes.items;
    size_t levels = nodes[node].depth - 1;
    bool is_last[MOST_INDENT];
    byte_buffer text = {0};

    if (levels > printer->indent_room) {
        buffer_printf(&text, "%-*zu", DEPTH_COLUMNS, nodes[node].depth);
        levels = printer->indent_room - DEPTH_COLUMNS;
    }
    for (size_t i = 0; i < levels; i++, node = nodes[node].parent)
        is_last[i] = !starts_a_row(printer, nodes[node].next_sibling);
    while (levels--) {
        buffer_append_text(&text, levels ? is_last[levels] ? " " : "│" : is_last[0] ? "└" : "├");
        if (!levels || !printer->is_narrow)
            buffer_append_char(&text, ' ');
    }
    return buffer_take(&text);
}

static void put_fields(tree_printer *printer, size_t index)
{
    const call_node *node = &printer->tree->nodes.items[index];
    sheet *out = &printer->out;

    sheet_integer(out, "id", (int64_t)index);
    sheet_integer(out, "parent_id", (int64_t)node->parent);
    sheet_integer(out, "depth", (int64_t)node->depth - 1);
    figures_put_name(out, NULL, node->procedure, NULL);
    sheet_count(out, "folded_levels", (int64_t)node->recursion);
    if (time_is_heap(printer->tree->time)) {
        sheet_number(out, stack_figures[printer->tree->time].field, UNIT_NUMBER, node->own_seconds);
        sheet_number(out, printer->inclusive_field, UNIT_NUMBER, node->total_seconds);
        return;
    }
    /* Otherwise only samples saw the node. */
    if (printer->tree->time == TIME_TRACED || node->calls || node->open_frames) {
        sheet_count(out, "calls", node->calls);
        sheet_count(out, "unwind_returns", node->unwind_returns);
        sheet_count(out, "untimed_calls", node->untimed_calls);
        sheet_count(out, "open_frames", node->open_frames);
        sheet_seconds(out, "self_seconds", node->self_seconds);
        sheet_seconds(out, "inclusive_seconds", node->inclusive_seconds);
        sheet_seconds(out, "open_self_seconds", node->open_self_seconds);
        sheet_seconds(out, "measured_seconds", node->traced_seconds);
    }
    sheet_count(out, "samples", node->samples);
    sheet_seconds(out, "running_seconds", node->running_seconds);
    sheet_seconds(out, "inclusive_running_seconds", node->inclusive_running_seconds);
    sheet_seconds(
        out, "inclusive_margin_seconds",
        profile_margin_of(printer->profile, TIME_RUNNING, node->inclusive_running_seconds));
    sheet_seconds(out, "waiting_seconds", node->waiting_seconds);
    sheet_seconds(out, "inclusive_waiting_seconds", node->inclusive_waiting_seconds);
}

/* Upside down, a caller's row has a part of its root's time and calls, and none of its own. */
static void put_amounts(tree_printer *printer, const call_node *node)
{
    const call_tree *tree = printer->tree;
    const profile_procedure *p = tree->is_inverted ? printer->subject : node->procedure;
    bool is_traced = tree->time == TIME_TRACED, is_counted = is_traced && p->is_counted;
    bool is_bound = is_counted || (is_traced && (node->open_frames || node->untimed_calls));
    bool holds_more = is_traced && tree->is_inverted && p->holds_counted;
    figure_unit unit = stack_figures[tree->time].unit;
    sheet *out = &printer->out;

    figures_put_amount(out, printer->profile, tree->time, node->total_seconds,
                       is_counted   ? "≥"
                       : holds_more ? "≤"
                                    : NULL);
    sheet_number(out, "amount", unit, node->total_seconds)->sign = is_bound ? "≥" : NULL;
    if (!tree->is_inverted)
        sheet_number(out, "own", unit, node->own_seconds)->sign = is_bound ? "≥" : NULL;
    if (is_traced && p->has_calls)
        sheet_count(out, "calls", node->calls)->sign = is_counted ? "≥" : NULL;
    printer->has_bounds |= is_bound;
}

/* Without a count for each path, these figures are the procedure's over all its paths. */
static void put_sampled_calls(tree_printer *printer, const call_node *node)
{
    const profile_procedure *p = node->procedure;
    time_kind time = printer->tree->time;
    int64_t calls = printer->has_path_calls ? node->calls : p->calls;
    double seconds = node->total_seconds;

    if (!printer->has_path_calls && printer->tree->is_inverted)
        seconds = NAN; /* it would pass for the root's */
    else if (!printer->has_path_calls)
        seconds =
            time == TIME_RUNNING ? p->inclusive_running_seconds : p->inclusive_waiting_seconds;
    sheet_count(&printer->out, "calls", calls)->is_blank = !calls;
    if (stack_figures[time].unit == UNIT_SECONDS)
        sheet_seconds(&printer->out, "per_call",
                      profile_per_call(printer->profile, seconds, calls));
}

static void put_for_people(tree_printer *printer, size_t index, bool hides_children)
{
    const call_node *node = &printer->tree->nodes.items[index];
    char *guides = make_guides(printer, index);
    byte_buffer remark = {0};

    if (node->depth == 1)
        printer->subject = node->procedure;
    if (node->recursion)
        buffer_printf(&remark, " (%s deep)", format_count((int64_t)node->recursion + 1).text);
    if (node->open_frames)
        buffer_append_text(&remark, " (open)");
    if (hides_children)
        buffer_append_text(&remark, " " ELLIPSIS);
    put_amounts(printer, node);
    if (printer->tree->time != TIME_TRACED && !time_is_heap(printer->tree->time))
        put_sampled_calls(printer, node);
    figures_put_name(&printer->out, guides, node->procedure, buffer_text(&remark));
    printer->pruned |= hides_children;
    buffer_free(&remark);
    free(guides);
}

/* Sums up a small node and its later siblings for people, and returns the last of them. */
static size_t add_rest(tree_printer *printer, size_t first)
{
    const call_node *nodes = printer->tree->nodes.items;
    time_kind time = printer->tree->time;
    double amount = printer->rest_seconds[first];
    sheet *out = &printer->out;
    size_t last = first;
    int64_t count = 0, calls = 0;

    for (size_t at = first; at; at = nodes[at].next_sibling) {
        last = at;
        count++;
        calls += nodes[at].calls;
    }
    printer->pruned = true;
    if (!printing_for_people() || !starts_a_row(printer, first))
        return last;

    char *guides = make_guides(printer, last);
    char *text = text_format("%s more", format_count(count).text);
    short_text share = format_share(profile_share_of(printer->profile, time, amount));

    sheet_printf(out, "share", UNIT_WORD, "%s", share.text)->style = STYLE_DIM;
    sheet_number(out, "amount", stack_figures[time].unit, amount)->style = STYLE_DIM;
    if (time == TIME_TRACED)
        sheet_count(out, "calls", calls)->style = STYLE_DIM;
    sheet_name(out, "name", guides, text, NULL)->style = STYLE_DIM;
    sheet_end_row(out);
    free(guides);
    free(text);
    return last;
}

static void choose_indent(tree_printer *printer)
{
    const call_tree *tree = printer->tree;
    size_t width = printing_width(), room = MOST_INDENT, node = 0;
    size_t others = tree->time == TIME_TRACED ? TRACED_COLUMNS : SAMPLED_COLUMNS;

    if (width && width < others + MOST_INDENT)
        room = width < others + LEAST_INDENT ? LEAST_INDENT : width - others;
    printer->indent_room = room;
    while ((node = call_tree_next(tree, node, !node || shows_children(printer, node))))
        printer->is_narrow |= 2 * (tree->nodes.items[node].depth - 1) > room;
}

static const char *choose_fields(tree_printer *printer)
{
    time_kind time = printer->tree->time;

    if (!time_is_heap(time))
        return time == TIME_TRACED ? TRACED_FIELDS : TRACED_FIELDS SAMPLED_FIELDS;
    printer->inclusive_field = kept_format("inclusive_%s", stack_figures[time].field);
    return kept_format("id,parent_id,depth,name,stable_id_hex,module_name,folded_levels,%s,%s",
                       stack_figures[time].field, printer->inclusive_field);
}

void tree_print(loaded_run *run, const call_tree *tree, const tree_view *view)
{
    bool is_traced = tree->time == TIME_TRACED, descend = true;
    bool has_path_calls = is_traced || time_is_heap(tree->time) ||
                          !(run->health.counted_calls || run->health.format2_traces);
    bool is_self = tree->is_inverted && is_traced && !view->has_root;
    const sheet_column columns[] = {
        {"share", "share", 0},
        {"", "bar", 1},
        {is_self ? "self" : stack_figures[tree->time].title, "amount", 0},
        {"margin", "margin", DIM | 3},
        {"self", "own", is_traced ? 0 : 4},
        {has_path_calls ? "calls" : "all calls", "calls", 0},
        {"per call", "per_call", DIM | 2},
        {"procedure", "name", 0},
        {0}};
    tree_printer printer = {.profile = &run->profile,
                            .tree = tree,
                            .view = view,
                            .least_seconds =
                                tree->nodes.items[0].total_seconds * view->min_percent / 100,
                            .rest_seconds = sum_rests(tree),
                            .has_path_calls = has_path_calls};
    const char *fields = choose_fields(&printer);

    choose_indent(&printer);
    run_print_heading(run, tree->time);
    sheet_begin(&printer.out, "nodes", fields, columns);
    for (size_t node = 0; (node = call_tree_next(tree, node, descend));) {
        descend = shows_children(&printer, node);
        if (is_small(&printer, node)) {
            node = add_rest(&printer, node);
            descend = false;
            continue;
        }
        if (printing_for_people())
            put_for_people(&printer, node, !descend && tree->nodes.items[node].first_child);
        else
            put_fields(&printer, node);
        sheet_end_row(&printer.out);
    }
    sheet_end(&printer.out);
    if (tree->is_inverted)
        sheet_footnote("beneath each function are its callers, with the part of "
                       "its %s that came through them",
                       time_is_heap(tree->time) ? "figure" : "time");
    if (printer.has_bounds)
        sheet_footnote("≥ marks a lower bound: a call never ended, or was untimed");
    if (tree->time != TIME_TRACED && !has_path_calls && run->profile.calls)
        sheet_footnote("`all calls`%s a procedure's calls from anywhere",
                       tree->is_inverted ? " covers" : " and `per call` cover");
    if (printer.pruned)
        sheet_footnote("small or deep calls are hidden; --min-share 0 --depth 0 shows all");
    run_print_notes(&run->health, NULL);
    free(printer.rest_seconds);
}
