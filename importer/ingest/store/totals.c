/* Fills the tables of totals, by batches of upserts. */
#include "ingest/store/totals.h"

#define STACK_SUMS "calls unwind_returns untimed_calls inclusive_ticks self_ticks"
#define PROCEDURE_SUMS                                                                             \
    "calls normal_returns unwind_returns inclusive_ticks self_ticks timed_calls counted_calls "    \
    "once_ticks child_calls"
#define EXTREMES                                                                                   \
    "min_ticks = coalesce(min(min_ticks, excluded.min_ticks), min_ticks, excluded.min_ticks),"     \
    " max_ticks = coalesce(max(max_ticks, excluded.max_ticks), max_ticks, excluded.max_ticks)"

static const batch_shape shapes[GROUPINGS] = {
    [BY_STACK] = {"nxp_stack", "(?,?,?,?,?,?,?,?,?,?,?)", "id", .sums = STACK_SUMS},
    [BY_THREAD_STACK] = {"nxp_thread_stack_total", "(?,?,?,?,?,?,?)", "thread_id, stack_id",
                         .sums = STACK_SUMS},
    [BY_PROCEDURE] = {"nxp_procedure_total", "(?,?,?,?,?,?,?,?,?,?,?,?,?)",
                      "trace_id, source_procedure_id", PROCEDURE_SUMS, EXTREMES},
    [BY_THREAD] = {"nxp_thread_total", "(?,?,?,?,?,?,?,?,?,?,?,?,?)",
                   "thread_id, source_procedure_id", PROCEDURE_SUMS, EXTREMES},
    [BY_EDGE] = {"nxp_call_edge", "(?,?,?,?,?,?,?,?,?,?)",
                 "trace_id, caller_procedure_id, callee_procedure_id",
                 .sums = "calls inclusive_ticks timed_calls once_ticks indirect_calls"
                         " indirect_timed_calls indirect_ticks"},
};

void totals_merge(call_totals *into, const call_totals *more)
{
    into->timed_calls += more->timed_calls;
    into->timed_ticks += more->timed_ticks;
    into->min_ticks = more->min_ticks < into->min_ticks ? more->min_ticks : into->min_ticks;
    into->max_ticks = more->max_ticks > into->max_ticks ? more->max_ticks : into->max_ticks;
    into->self_ticks += more->self_ticks;
    into->once_ticks += more->once_ticks;
    into->edge_once_ticks += more->edge_once_ticks;
    into->child_calls += more->child_calls;
    into->unwind_returns += more->unwind_returns;
    into->untimed_returns += more->untimed_returns;
    into->partial_ticks += more->partial_ticks;
    into->counted_calls += more->counted_calls;
}

void store_totals(trace_store *store, grouping by, int64_t thread_id, uint32_t caller,
                  const stack_key *stack, const call_totals *totals)
{
    uint64_t returns = totals->timed_calls + totals->untimed_returns;
    int64_t calls = store_number(returns), timed_calls = store_number(totals->timed_calls);
    int64_t unwound = store_number(totals->unwind_returns),
            untimed = store_number(totals->untimed_returns);
    int64_t timed_ticks = store_number(totals->timed_ticks),
            self_ticks = store_number(totals->self_ticks);
    int64_t stack_ticks = store_number(totals->timed_ticks + totals->partial_ticks);
    int64_t edge_ticks = store_number(totals->edge_once_ticks);
    bool indirect = stack_is_indirect(stack);

    if (by == BY_STACK)
        STORE_ADD_VALUES(store, &shapes[by], stack->id, store->trace_id,
                         stack->parent_id ? stack->parent_id : STORE_NULL, stack->procedure,
                         stack->depth, calls, unwound, untimed, stack_ticks, self_ticks, indirect);
    else if (by == BY_THREAD_STACK)
        STORE_ADD_VALUES(store, &shapes[by], thread_id, stack->id, calls, unwound, untimed,
                         stack_ticks, self_ticks);
    else if (by == BY_EDGE)
        STORE_ADD_VALUES(store, &shapes[by], store->trace_id, caller, stack->procedure, calls,
                         timed_ticks, timed_calls, edge_ticks, indirect ? calls : 0,
                         indirect ? timed_calls : 0, indirect ? edge_ticks : 0);
    else
        STORE_ADD_VALUES(store, &shapes[by], by == BY_THREAD ? thread_id : store->trace_id,
                         stack->procedure, store_number(returns + totals->counted_calls),
                         store_number(returns - totals->unwind_returns), unwound, timed_ticks,
                         self_ticks, timed_calls ? store_number(totals->min_ticks) : STORE_NULL,
                         timed_calls ? store_number(totals->max_ticks) : STORE_NULL, timed_calls,
                         store_number(totals->counted_calls), store_number(totals->once_ticks),
                         store_number(totals->child_calls));
}

void store_bucket(trace_store *store, uint32_t procedure, uint64_t low_ticks, uint64_t high_ticks,
                  uint64_t calls)
{
    static const batch_shape shape = {"nxp_duration_bucket", "(?,?,?,?,?)",
                                      "trace_id, source_procedure_id, low_ticks", .sums = "calls"};

    STORE_ADD_VALUES(store, &shape, store->trace_id, procedure, store_number(low_ticks),
                     store_number(high_ticks), store_number(calls));
}

int64_t store_find_stack(trace_store *store, int64_t parent_id, uint32_t entry)
{
    return store_integer(
        store,
        "SELECT id FROM nxp_stack"
        " WHERE trace_id = ? AND parent_id IS ? AND source_procedure_id = ?"
        " AND indirect = ?",
        SQL_VALUES(SQL_INT(store->trace_id), parent_id ? SQL_INT(parent_id) : SQL_NULL,
                   SQL_INT(entry_procedure(entry)), SQL_INT(entry != entry_procedure(entry))));
}

int64_t store_last_stack_id(trace_store *store)
{
    return store_integer(store, "SELECT max(id) FROM nxp_stack", NULL, 0);
}
