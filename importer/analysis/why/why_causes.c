/* Divides the extra time among causes, from the top of the tree down.
 *
 * A callee that is new, or whose extra calls explain its extra time, is one cause with all beneath
 * it. Anywhere else the cause is a procedure's own code, or its waits. */
#include "analysis/why/why_parts.h"

#include "support/memory.h"

/* Under this many calls in the usual one, a callee is not usually called. */
static const double rarely = 0.25;
/* A loop's own time grows with the calls that it makes, and noise may multiply that by this. */
static const double loop_slack = 3;
/* Of the caller's extra time, the least that such calls have. */
static const double least_loop_share = 0.1;

static cause_kind kind_of(const why_node *node)
{
    double more = why_extra(node->calls);

    if (more < 0.5)
        return CAUSE_LONGER;
    if (node->calls[USUAL] < rarely)
        return node->total[USUAL] < rarely * node->total[SLOW] ? CAUSE_NEW : CAUSE_LONGER;

    /* The time grew by the ratio of the calls, times that of the time of each. */
    double often = node->calls[SLOW] / node->calls[USUAL];
    return often * often * node->total[USUAL] >= node->total[SLOW] ? CAUSE_MORE_OFTEN
                                                                   : CAUSE_LONGER;
}

/* Whether the caller's extra own time is that of the loop which makes the callee's extra calls. */
static bool is_loop_around(const why_node *caller, const why_node *callee)
{
    double often = callee->calls[SLOW] / callee->calls[USUAL];

    return why_extra(caller->waited) <= 0 &&
           caller->own[SLOW] <= loop_slack * often * caller->own[USUAL] &&
           why_extra(callee->total) >= least_loop_share * why_extra(caller->total);
}

DEFINE_ORDER(most_extra_first, why_cause, COMPARE(b->extra, a->extra), COMPARE(a->node, b->node));

/* Makes one cause for each node. Those beneath a new or more frequent callee get no time. */
static void make_causes(call_explanation *why)
{
    const why_node *nodes = why->nodes.items;
    size_t *holders = memory_alloc(why->nodes.count, sizeof *holders); /* the cause it is part of */

    ARRAY_RESIZE(&why->causes, why->nodes.count);
    for (size_t i = 0; i < why->nodes.count; i++) {
        const why_node *node = &nodes[i];
        why_cause *cause = &why->causes.items[i],
                  *above = &why->causes.items[holders[node->parent]];

        if (i && above->kind != CAUSE_LONGER) {
            holders[i] = holders[node->parent];
            if (why_extra(node->own) > why_extra(nodes[above->inner].own))
                above->inner = i;
            continue;
        }
        cause_kind kind = why->usual.count ? kind_of(node) : CAUSE_LONGER;
        const double *seconds = kind == CAUSE_LONGER ? node->own : node->total;

        holders[i] = i;
        *cause = (why_cause){kind,
                             i,
                             i,
                             {node->calls[SLOW], node->calls[USUAL]},
                             {seconds[SLOW], seconds[USUAL]},
                             .extra = why_extra(seconds)};
        if (i && kind == CAUSE_MORE_OFTEN && above->extra > 0 &&
            is_loop_around(&nodes[node->parent], node)) {
            cause->extra += above->extra;
            above->extra = 0;
        }
    }
    free(holders);
}

static void split_off_waits(call_explanation *why)
{
    for (size_t i = 0; i < why->nodes.count; i++) {
        const why_node *node = &why->nodes.items[i];
        why_cause *own = &why->causes.items[i], waited = *own;

        if (own->kind != CAUSE_LONGER || own->node != i || own->extra != why_extra(own->seconds) ||
            node->waited[SLOW] + node->waited[USUAL] <= 0)
            continue;
        for (int side = SLOW; side <= USUAL; side++) {
            waited.seconds[side] = node->waited[side];
            own->seconds[side] -= node->waited[side];
        }
        own->extra = why_extra(own->seconds);
        waited.extra = why_extra(waited.seconds);
        waited.kind = CAUSE_WAITED;
        *ARRAY_PUSH(&why->causes) = waited;
    }
}

/* The same cause on several paths, as in an allocator, is one. */
static void merge_causes(call_explanation *why)
{
    const run_profile *profile = &why->subject.run->profile;
    id_map firsts = {0};
    size_t kept = 0;

    for (size_t i = 0; i < why->causes.count && why->causes.items[i].extra > 0; i++) {
        why_cause cause = why->causes.items[i];
        const profile_procedure *procedure = why->nodes.items[cause.node].procedure;
        size_t *first = id_map_at(
            &firsts, id_pair(procedure ? profile_index(profile, procedure) + 1 : 0, cause.kind));

        if (!*first) {
            why->causes.items[kept] = cause;
            *first = ++kept;
            continue;
        }
        why_cause *merged = &why->causes.items[*first - 1];
        merged->extra += cause.extra;
        for (int side = SLOW; side <= USUAL; side++) {
            merged->calls[side] += cause.calls[side];
            merged->seconds[side] += cause.seconds[side];
        }
    }
    why->causes.count = kept;
    id_map_free(&firsts);
}

void why_find_causes(call_explanation *why)
{
    make_causes(why);
    split_off_waits(why);
    ARRAY_SORT(&why->causes, most_extra_first);
    merge_causes(why);
    ARRAY_SORT(&why->causes, most_extra_first);
}
