/* The call tree of a run: v_nxp_stacks, merged over its traces and its chosen threads, and for a
 * sampled time v_nxp_sampled_stacks too. A node then has the figures of both.
 *
 * It can be 100,000 levels deep, so walk it with call_tree_next and never by recursion. Format 2
 * traces and calls that were only counted have no traced stacks.
 *
 * For a figure of the heap it holds the allocations' stacks alone, as far as their innermost
 * instrumented procedure, and its nodes have only `own_seconds` and `total_seconds`. */
#ifndef ANALYSIS_CALL_TREE_H
#define ANALYSIS_CALL_TREE_H

#include "analysis/profile/profile.h"

/* Links are indexes. Node 0 stands above the roots, so 0 also means none. */
typedef struct {
    const profile_procedure *procedure; /* NULL in node 0 */
    size_t parent;                      /* lower than the node's own index */
    size_t first_child, next_sibling;   /* in falling order of total_seconds */
    size_t depth;                       /* 1 for a root */
    size_t recursion;                   /* the most levels that were folded into it, or 0 */

    /* From the traces. */
    int64_t calls, unwind_returns, untimed_calls, open_frames;
    double self_seconds, open_self_seconds;
    double inclusive_seconds; /* of its completed calls */
    double traced_seconds;    /* all measured in and below it: more, if frames stayed open */

    /* From the samples. */
    int64_t samples, inclusive_samples;
    double running_seconds, inclusive_running_seconds, waiting_seconds, inclusive_waiting_seconds;

    /* The tree's kind of time: in the node itself, and in and below it. */
    double own_seconds, total_seconds;
} call_node;

/* {0} is the traced tree, as recorded. */
typedef struct {
    time_kind time;
    const profile_procedure *root; /* keep only the calls of this one, and what they call */
    bool fold_recursion;           /* merge a procedure's calls of itself into the outer call */
    size_t max_depth; /* move what is deeper up to this depth, which keeps every self time */
    /* Puts the program's own code under the library function that its caller called, as qsort is,
     * and not under that one's helpers; and at the root, not under a thread's start-up code. */
    bool skip_library_frames;
} call_tree_shape;

/* Starts as {0}, borrows the profile, and is freed with ARRAY_FREE on `nodes`. */
typedef struct {
    ARRAY_OF(call_node) nodes;
    time_kind time;
    bool is_inverted;
    size_t moved_up; /* stacks that max_depth shortened */
} call_tree;

void call_tree_load(const run_input *input, const run_profile *profile, call_tree_shape shape,
                    call_tree *tree);
/* Adds a root for each procedure's calls that have no stack, so that the totals are the profile's.
 * Only for a tree that was loaded without a `root`. */
void call_tree_add_stackless(call_tree *tree, const run_profile *profile);
/* Makes the sums and the links anew. Nodes where nothing happened are left unlinked. */
void call_tree_link(call_tree *tree);
/* Makes the links alone, for nodes that have their sums. */
void call_tree_link_as_summed(call_tree *tree);
/* The sums are a node's figures that include what is below it, except `inclusive_seconds`. */
void call_node_start_sums(call_node *node);
void call_node_add_sums(call_node *node, const call_node *more);

/* Turns a tree that was loaded without a `root` upside down. Each procedure is a root with its own
 * time and calls, and a node beneath it is a caller, with the part of those that came through it.
 * With `only`, that is the one root, and its callees' time counts as its own.
 *
 * Makes no callers of a node that is deeper than `max_depth` or has under `least_share` of all. */
void call_tree_invert(call_tree *tree, const run_profile *profile, const profile_procedure *only,
                      size_t max_depth, double least_share);

/* The next node, parents first, or 0 at the end. Start at 0. Without `descend` it passes over this
 * node's children. */
size_t call_tree_next(const call_tree *tree, size_t node, bool descend);

#endif
