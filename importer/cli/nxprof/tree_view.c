/* Prunes the tree while walking it. A table says that it did, and where much is gone. */
#include "cli/nxprof/tree_view.h"

#include "output/text/records.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "output/text/width.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <math.h>

enum {
    OTHER_COLUMNS = 58, /* for the figures and a name */
    DEPTH_COLUMNS = 4,
    LEAST_INDENT = 8,
    MOST_INDENT = 200,
};

typedef struct {
    const run_profile *profile;
    const call_tree *tree;
    const tree_view *view;
    double *rest_seconds; /* by node: its time and that of its later siblings */
    size_t indent_room;
    bool is_narrow; /* a level takes one column, not two */
    bool pruned, has_bounds;
    text_table table;
} tree_printer;

static double least_shown(const call_tree *tree, const tree_view *view)
{
    return tree->nodes.items[0].total_seconds * view->min_percent / 100;
}

static bool is_small(const call_tree *tree, const tree_view *view, size_t node)
{
    return tree->nodes.items[node].total_seconds < least_shown(tree, view);
}

static bool shows_children(const call_tree *tree, const tree_view *view, size_t node)
{
    const call_node *parent = &tree->nodes.items[node];

    return parent->depth != view->max_depth && !is_small(tree, view, parent->first_child);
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
    return node && printer->rest_seconds[node] >= least_shown(printer->tree, printer->view);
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

static void add_node(tree_printer *printer, size_t index, bool hides_children)
{
    const call_node *node = &printer->tree->nodes.items[index];
    bool is_bound = node->open_frames || node->untimed_calls;
    char *guides = make_guides(printer, index);
    byte_buffer remark = {0};

    buffer_append_text(&remark, node->procedure->remark);
    if (node->recursion)
        buffer_printf(&remark, " (%s deep)", format_count((int64_t)node->recursion + 1).text);
    if (node->open_frames)
        buffer_append_text(&remark, " (open)");
    if (hides_children)
        buffer_append_text(&remark, " " ELLIPSIS);
    table_add_share(&printer->table, profile_share(printer->profile, node->total_seconds));
    table_add_bound(&printer->table, node->total_seconds, is_bound);
    table_add_bound(&printer->table, node->self_seconds + node->open_self_seconds, is_bound);
    table_add(&printer->table, STYLE_PLAIN, format_count(node->calls).text);
    table_add_name(&printer->table, STYLE_CYAN, guides, node->procedure->name,
                   buffer_text(&remark));
    printer->pruned |= hides_children;
    printer->has_bounds |= is_bound;
    buffer_free(&remark);
    free(guides);
}

/* Sums up a small node and its later siblings, and returns the last of them. */
static size_t add_rest(tree_printer *printer, size_t first)
{
    const call_node *nodes = printer->tree->nodes.items;
    double seconds = printer->rest_seconds[first];
    size_t last = first;
    int64_t count = 0, calls = 0;

    for (size_t at = first; at; at = nodes[at].next_sibling) {
        last = at;
        count++;
        calls += nodes[at].calls;
    }
    printer->pruned = true;
    if (!starts_a_row(printer, first))
        return last;

    char *guides = make_guides(printer, last);
    char *text = text_format("%s more", format_count(count).text);
    table_add(&printer->table, STYLE_DIM,
              format_share(profile_share(printer->profile, seconds)).text);
    table_skip(&printer->table, 1);
    table_add_seconds(&printer->table, STYLE_DIM, seconds);
    table_skip(&printer->table, 1);
    table_add(&printer->table, STYLE_DIM, format_count(calls).text);
    table_add_name(&printer->table, STYLE_DIM, guides, text, NULL);
    free(guides);
    free(text);
    return last;
}

static void choose_indent(tree_printer *printer)
{
    const call_tree *tree = printer->tree;
    size_t width = terminal_width(stdout), room = MOST_INDENT, node = 0;

    if (width && width < OTHER_COLUMNS + MOST_INDENT)
        room = width < OTHER_COLUMNS + LEAST_INDENT ? LEAST_INDENT : width - OTHER_COLUMNS;
    printer->indent_room = room;
    while ((node = call_tree_next(tree, node, !node || shows_children(tree, printer->view, node))))
        printer->is_narrow |= 2 * (tree->nodes.items[node].depth - 1) > room;
}

static void print_table(const loaded_run *run, const call_tree *tree, const tree_view *view)
{
    static const table_column columns[] = {
        {"share", COLUMN_NUMBER, 0}, {"", COLUMN_TEXT, 1},        {"inclusive", COLUMN_NUMBER, 0},
        {"self", COLUMN_NUMBER, 0},  {"calls", COLUMN_NUMBER, 0}, {"procedure", COLUMN_NAME, 0},
    };
    tree_printer printer = {.profile = &run->profile,
                            .tree = tree,
                            .view = view,
                            .rest_seconds = sum_rests(tree),
                            .table = {.columns = columns, .column_count = COUNT_OF(columns)}};
    bool descend = true;

    choose_indent(&printer);
    for (size_t node = 0; (node = call_tree_next(tree, node, descend));) {
        descend = shows_children(tree, view, node);
        if (is_small(tree, view, node)) {
            node = add_rest(&printer, node);
            descend = false;
        } else {
            add_node(&printer, node, !descend && tree->nodes.items[node].first_child);
        }
    }
    run_print_heading(run);
    table_print(&printer.table);
    if (printer.has_bounds)
        table_footnote(&printer.table, "≥ marks a lower bound: a call never ended, or was untimed");
    if (printer.pruned)
        table_footnote(&printer.table,
                       "small or deep calls are hidden; --min-share 0 --depth 0 shows all");
    free(printer.rest_seconds);
}

static void write_rows(const loaded_run *run, const call_tree *tree, const tree_view *view)
{
    record_writer out;
    bool descend = true;

    records_open(&out, view->format);
    run_write_json(run, &out.json, "run");
    records_begin_rows(&out, "nodes",
                       "id,parent_id,depth,name,stable_id_hex,calls,unwind_returns,untimed_calls,"
                       "open_frames,folded_levels,self_seconds,inclusive_seconds,"
                       "open_self_seconds,measured_seconds");
    for (size_t index = 0; (index = call_tree_next(tree, index, descend));) {
        const call_node *node = &tree->nodes.items[index];

        descend = shows_children(tree, view, index);
        if (is_small(tree, view, index))
            continue;
        records_integer(&out, (int64_t)index);
        records_integer(&out, (int64_t)node->parent);
        records_integer(&out, (int64_t)node->depth - 1);
        records_text(&out, node->procedure->name);
        records_text(&out, node->procedure->stable_id);
        records_integer(&out, node->calls);
        records_integer(&out, node->unwind_returns);
        records_integer(&out, node->untimed_calls);
        records_integer(&out, node->open_frames);
        records_integer(&out, (int64_t)node->recursion);
        records_number(&out, node->self_seconds);
        records_number(&out, node->inclusive_seconds);
        records_number(&out, node->open_self_seconds);
        records_number(&out, node->total_seconds);
    }
    records_close(&out);
}

void tree_print(const loaded_run *run, const call_tree *tree, const tree_view *view)
{
    if (view->format == FORMAT_TABLE)
        print_table(run, tree, view);
    else
        write_rows(run, tree, view);
}
