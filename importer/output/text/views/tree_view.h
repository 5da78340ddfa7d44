/* Prints a call tree. */
#ifndef VIEWS_TREE_VIEW_H
#define VIEWS_TREE_VIEW_H

#include "analysis/profile/call_tree.h"
#include "analysis/run.h"

typedef struct {
    uint64_t max_depth; /* 0 for no limit */
    double min_percent; /* of the tree's time */
    bool has_root;
} tree_view;

void tree_print(loaded_run *run, const call_tree *tree, const tree_view *view);

#endif
