/* Prints a call tree, as a table or as rows. */
#ifndef NXPROF_TREE_VIEW_H
#define NXPROF_TREE_VIEW_H

#include "analysis/call_tree.h"
#include "analysis/run.h"

typedef struct {
    int format;         /* FORMAT_* of text/records.h */
    uint64_t max_depth; /* 0 for no limit */
    double min_percent; /* of the tree's time */
} tree_view;

void tree_print(const loaded_run *run, const call_tree *tree, const tree_view *view);

#endif
