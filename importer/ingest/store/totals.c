/* Fills the tables of totals, by batches of upserts. */
#include "ingest/store/totals.h"

#define ADD_STACK_TOTALS                                                                           \
    " DO UPDATE SET"                                                                               \
    " calls = calls + excluded.calls,"                                                             \
    " unwind_returns = unwind_returns + excluded.unwind_returns,"                                  \
    " untimed_calls = untimed_calls + excluded.untimed_calls,"                                     \
    " inclusive_ticks = inclusive_ticks + excluded.inclusive_ticks,"                               \
    " self_ticks = self_ticks + excluded.self_ticks"

#define ADD_PROCEDURE_TOTALS                                                                       \
    " DO UPDATE SET"                                                                               \
    " min_ticks = coalesce(min(min_ticks, excluded.min_ticks), min_ticks, excluded.min_ticks),"    \
    " max_ticks = coalesce(max(max_ticks, excluded.max_ticks), max_ticks, excluded.max_ticks),"    \
    " calls = calls + excluded.calls,"                                                             \
    " normal_returns = normal_returns + excluded.normal_returns,"                                  \
    " unwind_returns = unwind_returns + excluded.unwind_returns,"                                  \
    " inclusive_ticks = inclusive_ticks + excluded.inclusive_ticks,"                               \
    " self_ticks = self_ticks + excluded.self_ticks,"                                              \
    " timed_calls = timed_calls + excluded.timed_calls,"                                           \
    " counted_calls = counted_calls + excluded.counted_calls,"                                     \
    " once_ticks = once_ticks + excluded.once_ticks,"                                              \
    " child_calls = child_calls + excluded.child_calls"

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

static uint64_t returns(const call_totals *totals)
{
    return totals->timed_calls + totals->untimed_returns;
}

#define STACK_TOTALS(totals)                                                                       \
    store_number(returns(totals)), store_number((totals)->unwind_returns),                         \
        store_number((totals)->untimed_returns),                                                   \
        store_number((totals)->timed_ticks + (totals)->partial_ticks),                             \
        store_number((totals)->self_ticks)

void store_stack_total(trace_store *store, const stack_key *stack, const call_totals *totals)
{
    static const batch_shape shape = {BATCH_STACK, "INSERT OR ROLLBACK INTO nxp_stack",
                                      "(?,?,?,?,?,?,?,?,?,?,?)",
                                      "ON CONFLICT (id)" ADD_STACK_TOTALS};

    STORE_ADD_VALUES(store, &shape, stack->id, store->trace_id,
                     stack->parent_id ? stack->parent_id : STORE_NULL, stack->procedure,
                     stack->depth, STACK_TOTALS(totals), stack_is_indirect(stack));
}

void store_thread_stack_total(trace_store *store, int64_t thread_id, int64_t stack_id,
                              const call_totals *totals)
{
    static const batch_shape shape = {
        BATCH_THREAD_STACK, "INSERT OR ROLLBACK INTO nxp_thread_stack_total", "(?,?,?,?,?,?,?)",
        "ON CONFLICT (thread_id, stack_id)" ADD_STACK_TOTALS};

    STORE_ADD_VALUES(store, &shape, thread_id, stack_id, STACK_TOTALS(totals));
}

static void add_procedure_totals(trace_store *store, const batch_shape *shape, int64_t owner_id,
                                 uint32_t procedure, const call_totals *totals)
{
    STORE_ADD_VALUES(store, shape, owner_id, procedure,
                     store_number(returns(totals) + totals->counted_calls),
                     store_number(returns(totals) - totals->unwind_returns),
                     store_number(totals->unwind_returns), store_number(totals->timed_ticks),
                     store_number(totals->self_ticks),
                     totals->timed_calls ? store_number(totals->min_ticks) : STORE_NULL,
                     totals->timed_calls ? store_number(totals->max_ticks) : STORE_NULL,
                     store_number(totals->timed_calls), store_number(totals->counted_calls),
                     store_number(totals->once_ticks), store_number(totals->child_calls));
}

void store_procedure_total(trace_store *store, uint32_t procedure, const call_totals *totals)
{
    static const batch_shape shape = {
        BATCH_PROCEDURE, "INSERT OR ROLLBACK INTO nxp_procedure_total",
        "(?,?,?,?,?,?,?,?,?,?,?,?,?)",
        "ON CONFLICT (trace_id, source_procedure_id)" ADD_PROCEDURE_TOTALS};

    add_procedure_totals(store, &shape, store->trace_id, procedure, totals);
}

void store_thread_total(trace_store *store, int64_t thread_id, uint32_t procedure,
                        const call_totals *totals)
{
    static const batch_shape shape = {
        BATCH_THREAD_PROCEDURE, "INSERT OR ROLLBACK INTO nxp_thread_total",
        "(?,?,?,?,?,?,?,?,?,?,?,?,?)",
        "ON CONFLICT (thread_id, source_procedure_id)" ADD_PROCEDURE_TOTALS};

    add_procedure_totals(store, &shape, thread_id, procedure, totals);
}

void store_edge_total(trace_store *store, uint32_t caller, const stack_key *callee,
                      const call_totals *totals)
{
    static const batch_shape shape = {
        BATCH_EDGE, "INSERT OR ROLLBACK INTO nxp_call_edge", "(?,?,?,?,?,?,?,?,?,?)",
        "ON CONFLICT (trace_id, caller_procedure_id, callee_procedure_id) DO UPDATE SET"
        " calls = calls + excluded.calls,"
        " inclusive_ticks = inclusive_ticks + excluded.inclusive_ticks,"
        " timed_calls = timed_calls + excluded.timed_calls,"
        " once_ticks = once_ticks + excluded.once_ticks,"
        " indirect_calls = indirect_calls + excluded.indirect_calls,"
        " indirect_timed_calls = indirect_timed_calls + excluded.indirect_timed_calls,"
        " indirect_ticks = indirect_ticks + excluded.indirect_ticks"};
    int64_t calls = store_number(returns(totals)), timed_calls = store_number(totals->timed_calls);
    int64_t ticks = store_number(totals->edge_once_ticks);
    bool indirect = stack_is_indirect(callee);

    STORE_ADD_VALUES(store, &shape, store->trace_id, caller, callee->procedure, calls,
                     store_number(totals->timed_ticks), timed_calls, ticks, indirect ? calls : 0,
                     indirect ? timed_calls : 0, indirect ? ticks : 0);
}

void store_bucket(trace_store *store, uint32_t procedure, uint64_t low_ticks, uint64_t high_ticks,
                  uint64_t calls)
{
    static const batch_shape shape = {BATCH_BUCKET, "INSERT OR ROLLBACK INTO nxp_duration_bucket",
                                      "(?,?,?,?,?)",
                                      "ON CONFLICT (trace_id, source_procedure_id, low_ticks)"
                                      " DO UPDATE SET calls = calls + excluded.calls"};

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
