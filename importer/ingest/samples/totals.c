/* Fills the totals of stacks, codes and edges, one thread at a time. The work for a thread is in
 * proportion to the stacks that it was seen in. */
#include "ingest/samples/join.h"

#include "ingest/samples/samples.h"

#include "add_frame_totals.sql.h"

#include <math.h>

typedef struct {
    sample_join *join;
    int64_t thread_id;
    ARRAY_OF(sample_stack *) stacks; /* those that have its totals, as do the codes */
    ARRAY_OF(sample_code *) codes;
} thread_totals;

static double margin_of(double squared_seconds)
{
    return 1.96 * sqrt(squared_seconds);
}

static void add_time(sampled_time *sum, const sampled_time *more)
{
    sum->samples += more->samples;
    sum->waiting_samples += more->waiting_samples;
    sum->running += more->running;
    sum->waiting += more->waiting;
    sum->squared += more->squared;
}

/* Makes the totals of its callers too. */
static sampled_totals *total_of_stack(thread_totals *thread, sample_stack *stack)
{
    for (sample_stack *at = stack; at && at->total.thread_id != thread->thread_id;
         at = at->parent) {
        at->total = (sampled_totals){.thread_id = thread->thread_id};
        *ARRAY_PUSH(&thread->stacks) = at;
    }
    return &stack->total;
}

static sampled_totals *total_of_code(thread_totals *thread, sample_code *code)
{
    if (code->total.thread_id != thread->thread_id) {
        code->total = (sampled_totals){.thread_id = thread->thread_id};
        *ARRAY_PUSH(&thread->codes) = code;
    }
    return &code->total;
}

static void load_thread(thread_totals *thread, double frequency)
{
    trace_store *store = thread->join->store;

    FOR_EACH_ROW (row, store,
                  "SELECT frame_id, state, samples, ticks, squared_ticks"
                  " FROM nxp_sample_frame_total"
                  " WHERE sample_thread_id = ? AND state < 2",
                  SQL_VALUES(SQL_INT(thread->thread_id))) {
        sample_stack *stack =
            map_get(&thread->join->frame_stack, (uint64_t)sqlite3_column_int64(row, 0));
        int64_t samples = sqlite3_column_int64(row, 2);
        double seconds = sqlite3_column_double(row, 3) / frequency;
        sampled_time time = {.waiting_samples = samples, .waiting = seconds};

        if (sqlite3_column_int(row, 1) == NXP_STATE_RUNNING)
            time = (sampled_time){.samples = samples,
                                  .running = seconds,
                                  .squared = sqlite3_column_double(row, 4) / frequency / frequency};
        if (stack)
            add_time(&total_of_stack(thread, stack)->self, &time);
    }
}

static int callees_first(const void *a, const void *b)
{
    return COMPARE((*(sample_stack *const *)b)->id, (*(sample_stack *const *)a)->id);
}

/* Its callees have been settled. */
static void settle_stack(thread_totals *thread, sample_stack *stack)
{
    sampled_time *self = &stack->total.self, *all = &stack->total.inclusive;
    sampled_totals *code = total_of_code(thread, stack->code);
    trace_store *store = thread->join->store;

    add_time(all, self);
    add_time(&code->self, self);
    if (stack->parent)
        add_time(&stack->parent->total.inclusive, all);
    if (stack->first_of_code)
        add_time(&code->inclusive, all);
    if (stack->owner && stack->owner != stack->code)
        add_time(&total_of_code(thread, stack->owner)->library, self);
    store_run(store, "INSERT INTO nxp_sample_stack_total VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
              SQL_VALUES(SQL_INT(stack->id), SQL_INT(thread->thread_id), SQL_INT(self->samples),
                         SQL_INT(self->waiting_samples), SQL_REAL(self->running),
                         SQL_REAL(self->waiting), SQL_INT(all->samples), SQL_REAL(all->running),
                         SQL_REAL(all->waiting)));
    if (stack->parent && stack->first_of_edge)
        store_run(store,
                  "INSERT INTO nxp_sample_edge VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
                  " ON CONFLICT (caller_code_id, callee_code_id, sample_thread_id) DO UPDATE"
                  " SET samples = samples + ?4, running_seconds = running_seconds + ?5,"
                  " waiting_seconds = waiting_seconds + ?6",
                  SQL_VALUES(SQL_INT(stack->parent->code->id), SQL_INT(stack->code->id),
                             SQL_INT(thread->thread_id), SQL_INT(all->samples),
                             SQL_REAL(all->running), SQL_REAL(all->waiting)));
}

static void store_code_total(thread_totals *thread, sample_code *code)
{
    const sampled_totals *total = &code->total;
    const sampled_time *self = &total->self, *all = &total->inclusive;

    code->squared_seconds += self->squared;
    store_run(thread->join->store,
              "INSERT INTO nxp_sample_code_total VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              SQL_VALUES(SQL_INT(code->id), SQL_INT(thread->thread_id), SQL_INT(self->samples),
                         SQL_REAL(self->running), SQL_REAL(self->waiting), SQL_INT(all->samples),
                         SQL_REAL(all->running), SQL_REAL(all->waiting),
                         SQL_REAL(total->library.running), SQL_REAL(total->library.waiting),
                         SQL_REAL(margin_of(self->squared)), SQL_REAL(margin_of(all->squared))));
}

static void add_thread(sample_join *join, int64_t thread_id, double frequency)
{
    thread_totals thread = {join, .thread_id = thread_id};

    load_thread(&thread, frequency);
    ARRAY_SORT(&thread.stacks, callees_first);
    for (size_t i = 0; i < thread.stacks.count; i++)
        settle_stack(&thread, thread.stacks.items[i]);
    for (size_t i = 0; i < thread.codes.count; i++)
        store_code_total(&thread, thread.codes.items[i]);
    ARRAY_FREE(&thread.stacks);
    ARRAY_FREE(&thread.codes);
}

void join_totals(sample_join *join)
{
    trace_store *store = join->store;

    FOR_EACH_ROW (row, store,
                  "SELECT h.id, f.qpc_frequency FROM nxp_sample_file f"
                  " JOIN nxp_sample_thread h ON h.file_id = f.id WHERE f.run_id = ? ORDER BY h.id",
                  SQL_VALUES(SQL_INT(join->run_id)))
        add_thread(join, sqlite3_column_int64(row, 0), sqlite3_column_double(row, 1));

    slot_array codes = map_sorted(&join->codes);

    for (size_t i = 0; i < codes.count; i++) {
        const sample_code *code = codes.items[i].value;

        if (code->squared_seconds > 0)
            store_run(store, "UPDATE nxp_sample_code SET margin_seconds = ? WHERE id = ?",
                      SQL_VALUES(SQL_REAL(margin_of(code->squared_seconds)), SQL_INT(code->id)));
    }
    ARRAY_FREE(&codes);
    store_run(store,
              "UPDATE nxp_sample_code SET margin_seconds = margin_seconds + (SELECT"
              " total(x.running_seconds) FROM nxp_sample_code c JOIN nxp_sample_code_total x"
              " ON x.code_id = c.id WHERE c.run_id = ?1 AND c.kind = 'unplaced' AND c.name = ?2)"
              " WHERE run_id = ?1 AND kind <> 'unplaced'",
              SQL_VALUES(SQL_INT(join->run_id), SQL_TEXT(NOT_SAMPLED_NAME)));
}

void join_add_frame_totals(trace_store *store, int64_t earlier_sample_id)
{
    store_run(store, add_frame_totals_sql, SQL_VALUES(SQL_INT(earlier_sample_id)));
}
