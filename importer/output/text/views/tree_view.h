/* Prints a call tree, as a table or as rows. */
#ifndef VIEWS_TREE_VIEW_H
#define VIEWS_TREE_VIEW_H

#include "analysis/profile/call_tree.h"
#include "analysis/run.h"

typedef struct {
    int format;         /* FORMAT_* of text/records.h */
    uint64_t max_depth; /* 0 for no limit */
    double min_percent; /* of the tree's time */
    bool short_names, has_root;
} tree_view;

void tree_print(const loaded_run *run, const call_tree *tree, const tree_view *view);
/* Its half for CSV and JSON. */
void tree_write_rows(const loaded_run *run, const call_tree *tree, const tree_view *view);

static inline double tree_least_shown(const call_tree *tree, const tree_view *view)
{
    return tree->nodes.items[0].total_seconds * view->min_percent / 100;
}

static inline bool tree_is_small(const call_tree *tree, const tree_view *view, size_t node)
{
    return tree->nodes.items[node].total_seconds < tree_least_shown(tree, view);
}

static inline bool tree_shows_children(const call_tree *tree, const tree_view *view, size_t node)
{
    const call_node *parent = &tree->nodes.items[node];

    return parent->depth != view->max_depth && !tree_is_small(tree, view, parent->first_child);
}

#endif
