/* Prunes the tree while walking it. A table says that it did, and where much is gone. */
#include "output/text/views/tree_view.h"

#include "output/text/records.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "output/text/width.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <math.h>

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
    size_t indent_room;
    bool is_narrow;      /* a level takes one column, not two */
    bool has_path_calls; /* each traced call has its stack, so a row can count its own */
    bool pruned, has_bounds;
    text_table table;
} tree_printer;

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
    return node && printer->rest_seconds[node] >= tree_least_shown(printer->tree, printer->view);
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

static double share_of(const tree_printer *printer, double seconds)
{
    return profile_share_of(printer->profile, printer->tree->time, seconds);
}

/* Upside down, a caller's row has a part of its root's time and none of its own. */
static double own_seconds(const tree_printer *printer, const call_node *node)
{
    return printer->tree->is_inverted ? NAN : node->own_seconds;
}

/* The procedure whose calls and time a row shows. */
static const profile_procedure *subject_of(const tree_printer *printer, const call_node *node)
{
    return printer->tree->is_inverted ? printer->subject : node->procedure;
}

static void add_traced_figures(tree_printer *printer, const call_node *node)
{
    text_table *table = &printer->table;
    const profile_procedure *p = subject_of(printer, node);
    bool is_counted = p->is_counted;
    bool is_bound = node->open_frames || node->untimed_calls || is_counted;
    char *calls = text_format("%s%s", is_counted ? "≥" : "", format_count(node->calls).text);
    bool holds_more = printer->tree->is_inverted && p->holds_counted;

    table_add_signed_share(table,
                           is_counted   ? "≥"
                           : holds_more ? "≤"
                                        : "",
                           share_of(printer, node->total_seconds));
    table_add_bound(table, node->total_seconds, is_bound);
    table_skip(table, 1);
    table_add_bound(table, own_seconds(printer, node), is_bound);
    table_add(table, STYLE_PLAIN, p->has_calls ? calls : "");
    table_skip(table, 1);
    printer->has_bounds |= is_bound;
    free(calls);
}

/* Without a count for each path, the last two figures are the procedure's over all its paths. */
static void add_sampled_figures(tree_printer *printer, const call_node *node)
{
    text_table *table = &printer->table;
    const profile_procedure *p = node->procedure;
    time_kind time = printer->tree->time;
    int64_t calls = printer->has_path_calls ? node->calls : p->calls;
    double in_all =
        time == TIME_RUNNING ? p->inclusive_running_seconds : p->inclusive_waiting_seconds;

    in_all = printer->tree->is_inverted ? NAN : in_all; /* it would pass for the root's */
    table_add_share(table, share_of(printer, node->total_seconds));
    table_add_seconds(table, STYLE_PLAIN, node->total_seconds);
    table_add_margin(table, profile_margin_of(printer->profile, time, node->total_seconds));
    table_add_seconds(table, STYLE_PLAIN, own_seconds(printer, node));
    table_add_count(table, calls, calls > 0);
    table_add_seconds(table, STYLE_DIM,
                      profile_per_call(printer->profile,
                                       printer->has_path_calls ? node->total_seconds : in_all,
                                       calls));
}

static void add_node(tree_printer *printer, size_t index, bool hides_children)
{
    const call_node *node = &printer->tree->nodes.items[index];
    char *guides = make_guides(printer, index);
    byte_buffer remark = {0};

    if (node->depth == 1)
        printer->subject = node->procedure;
    buffer_append_text(&remark, node->procedure->remark);
    if (node->recursion)
        buffer_printf(&remark, " (%s deep)", format_count((int64_t)node->recursion + 1).text);
    if (node->open_frames)
        buffer_append_text(&remark, " (open)");
    if (hides_children)
        buffer_append_text(&remark, " " ELLIPSIS);
    if (printer->tree->time == TIME_TRACED)
        add_traced_figures(printer, node);
    else
        add_sampled_figures(printer, node);
    table_add_name(&printer->table, node->procedure->is_own ? STYLE_CYAN : STYLE_PLAIN, guides,
                   node->procedure->name, buffer_text(&remark));
    printer->pruned |= hides_children;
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
    table_add(&printer->table, STYLE_DIM, format_share(share_of(printer, seconds)).text);
    table_skip(&printer->table, 1);
    table_add_seconds(&printer->table, STYLE_DIM, seconds);
    table_skip(&printer->table, 2);
    table_add(&printer->table, STYLE_DIM,
              printer->tree->time == TIME_TRACED ? format_count(calls).text : "");
    table_skip(&printer->table, 1);
    table_add_name(&printer->table, STYLE_DIM, guides, text, NULL);
    free(guides);
    free(text);
    return last;
}

static void choose_indent(tree_printer *printer)
{
    const call_tree *tree = printer->tree;
    size_t width = terminal_width(stdout), room = MOST_INDENT, node = 0;
    size_t others = tree->time == TIME_TRACED ? TRACED_COLUMNS : SAMPLED_COLUMNS;

    if (width && width < others + MOST_INDENT)
        room = width < others + LEAST_INDENT ? LEAST_INDENT : width - others;
    printer->indent_room = room;
    while ((
        node = call_tree_next(tree, node, !node || tree_shows_children(tree, printer->view, node))))
        printer->is_narrow |= 2 * (tree->nodes.items[node].depth - 1) > room;
}

static void print_table(const loaded_run *run, const call_tree *tree, const tree_view *view)
{
    static const char *const titles[] = {"inclusive", "running", "waiting"};
    bool has_path_calls =
        tree->time == TIME_TRACED || !(run->health.counted_calls || run->health.format2_traces);
    bool is_self = tree->is_inverted && tree->time == TIME_TRACED && !view->has_root;
    const table_column columns[] = {
        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_TEXT, 1},
        {is_self ? "self" : titles[tree->time], COLUMN_NUMBER, 0},
        {"margin", COLUMN_NUMBER, 3},
        {"self", COLUMN_NUMBER, tree->time == TIME_TRACED ? 0 : 4},
        {has_path_calls ? "calls" : "all calls", COLUMN_NUMBER, 0},
        {"per call", COLUMN_NUMBER, 2},
        {"procedure", COLUMN_NAME, 0},
    };
    tree_printer printer = {.profile = &run->profile,
                            .tree = tree,
                            .view = view,
                            .rest_seconds = sum_rests(tree),
                            .has_path_calls = has_path_calls,
                            .table = {.columns = columns,
                                      .column_count = COUNT_OF(columns),
                                      .has_short_names = view->short_names}};
    bool descend = true;

    choose_indent(&printer);
    for (size_t node = 0; (node = call_tree_next(tree, node, descend));) {
        descend = tree_shows_children(tree, view, node);
        if (tree_is_small(tree, view, node)) {
            node = add_rest(&printer, node);
            descend = false;
        } else {
            add_node(&printer, node, !descend && tree->nodes.items[node].first_child);
        }
    }
    run_print_time_heading(run, tree->time);
    run_print_other_times(run, tree->time);
    table_print(&printer.table);
    if (tree->is_inverted)
        table_footnote(&printer.table, "beneath each function are its callers, with the part of "
                                       "its time that came through them");
    if (printer.has_bounds)
        table_footnote(&printer.table, "≥ marks a lower bound: a call never ended, or was untimed");
    if (tree->time != TIME_TRACED && !has_path_calls && run->profile.calls)
        table_footnote(&printer.table, "`all calls`%s a procedure's calls from anywhere",
                       tree->is_inverted ? " covers" : " and `per call` cover");
    if (printer.pruned)
        table_footnote(&printer.table,
                       "small or deep calls are hidden; --min-share 0 --depth 0 shows all");
    free(printer.rest_seconds);
}

void tree_print(const loaded_run *run, const call_tree *tree, const tree_view *view)
{
    if (view->format == FORMAT_TABLE)
        print_table(run, tree, view);
    else
        tree_write_rows(run, tree, view);
}
