/* Turns a query's conditions into a range for each trace's scan. */
#include "ingest/calls/table_plan.h"

#include <math.h>
#include <string.h>

/* What a look-up by id costs, in rows: it unpacks half a block. */
enum { LOOKUP_COST = 4000 };

static bool is_text(int column)
{
    return column == COLUMN_RUN_NAME || column == COLUMN_STABLE_ID || column == COLUMN_NAME;
}

static bool is_ordered(int column)
{
    return column == COLUMN_ID || column == COLUMN_OF(start_time) ||
           column == COLUMN_START_SECONDS || column == COLUMN_END_SECONDS;
}

static bool is_of_thread(int column)
{
    return column == COLUMN_OF(thread_id) || column == COLUMN_OF(source_thread_id) ||
           column == COLUMN_FIRST_THREAD_ID || column == COLUMN_SYSTEM_THREAD_ID;
}

static bool is_of_procedure(int column)
{
    return column == COLUMN_OF(procedure) || column == COLUMN_STABLE_ID || column == COLUMN_NAME;
}

static bool is_of_trace(int column)
{
    return column == COLUMN_OF(trace_id) || column == COLUMN_RUN_ID || column == COLUMN_RUN_NAME ||
           column == COLUMN_PROCESS_ID;
}

/* SQLite would scan once for each value of an IN, and most blocks hold several procedures. */
static bool is_list(sqlite3_index_info *info, int index)
{
#if SQLITE_VERSION_NUMBER >= 3038000
    return sqlite3_libversion_number() >= 3038000 && sqlite3_vtab_in(info, index, -1);
#else
    return (void)info, (void)index, false;
#endif
}

static bool helps(sqlite3_index_info *info, int index, int column)
{
    switch (info->aConstraint[index].op) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
        if (is_text(column) && sqlite3_stricmp(sqlite3_vtab_collation(info, index), "BINARY") != 0)
            return false;
        return is_ordered(column) || is_of_trace(column) || is_of_thread(column) ||
               (is_of_procedure(column) && !is_list(info, index));
    case SQLITE_INDEX_CONSTRAINT_GT:
    case SQLITE_INDEX_CONSTRAINT_GE:
    case SQLITE_INDEX_CONSTRAINT_LT:
    case SQLITE_INDEX_CONSTRAINT_LE:
        return is_ordered(column);
    default:
        return false;
    }
}

/* Traces that grew in turns have ids that interleave, and the scan goes trace by trace. */
static bool survey(sqlite3 *database, double *calls)
{
    table_plan plan = {0};
    bool in_order = plan_load_traces(&plan, database) == SQLITE_OK;

    *calls = 10 * LOOKUP_COST;
    for (size_t i = 0; i < plan.traces.count; i++) {
        const table_trace *trace = &plan.traces.items[i];

        in_order = in_order && (i == 0 || trace[-1].last_call_id < trace->first_call_id);
        *calls += (double)trace->last_call_id - (double)trace->first_call_id;
    }
    plan_free(&plan);
    return in_order;
}

int plan_choose(sqlite3 *database, sqlite3_index_info *info)
{
    char *chosen = sqlite3_malloc(2 * info->nConstraint + 1), *end = chosen;
    double calls;
    bool in_order = survey(database, &calls), by_id = false;
    int count = 0;

    if (!chosen)
        return SQLITE_NOMEM;
    for (int i = 0; i < info->nConstraint; i++) {
        int column = info->aConstraint[i].iColumn < 0 ? COLUMN_ID : info->aConstraint[i].iColumn;

        if (!info->aConstraint[i].usable || !helps(info, i, column))
            continue;
        info->aConstraintUsage[i].argvIndex = ++count;
        *end++ = (char)('A' + column);
        *end++ = (char)('A' + info->aConstraint[i].op);
        by_id |= column == COLUMN_ID && info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
    }
    *end = 0;
    info->idxStr = chosen;
    info->needToFreeIdxStr = true;
    info->idxNum = (int)(info->colUsed & INT32_MAX);
    /* Other conditions may skip nothing, so they must not tempt a join into a scan for each row. */
    info->estimatedCost = by_id ? (double)LOOKUP_COST : calls * (1 + 1.0 / (1 + count));
    info->estimatedRows = by_id ? 1 : (sqlite3_int64)(calls / (1 + count));
    info->orderByConsumed = in_order && info->nOrderBy == 1 && info->aOrderBy[0].iColumn <= 0 &&
                            !info->aOrderBy[0].desc;
    return SQLITE_OK;
}

void plan_set_conditions(table_plan *plan, const char *chosen, int count, sqlite3_value **values)
{
    for (size_t i = 0; i < plan->conditions.count; i++)
        free(plan->conditions.items[i].text);
    plan->conditions.count = 0;
    for (int i = 0; i < count; i++, chosen += 2) {
        table_condition condition = {chosen[0] - 'A', (unsigned char)(chosen[1] - 'A'), 0, NULL};
        int type = sqlite3_value_type(values[i]);

        /* A value of another type is left to SQLite, which knows how it compares. */
        if (is_text(condition.column) && type == SQLITE_TEXT)
            condition.text = text_copy((const char *)sqlite3_value_text(values[i]));
        else if (!is_text(condition.column) && (type == SQLITE_INTEGER || type == SQLITE_FLOAT))
            condition.number = sqlite3_value_double(values[i]);
        else
            continue;
        *ARRAY_PUSH(&plan->conditions) = condition;
    }
}

static int64_t to_integer(double number)
{
    return number >= 0x1p63 ? INT64_MAX : number > -0x1p63 ? (int64_t)number : INT64_MIN;
}

static void limit(const table_condition *condition, double value, double slack, int64_t *low,
                  int64_t *high)
{
    unsigned char is = condition->comparison;

    if (isinf(value))
        return;
    if (is != SQLITE_INDEX_CONSTRAINT_LT && is != SQLITE_INDEX_CONSTRAINT_LE &&
        to_integer(value - slack) > *low)
        *low = to_integer(value - slack);
    if (is != SQLITE_INDEX_CONSTRAINT_GT && is != SQLITE_INDEX_CONSTRAINT_GE &&
        to_integer(value + slack) < *high)
        *high = to_integer(value + slack);
}

static bool rules_out_trace(const table_condition *condition, const table_trace *trace)
{
    int64_t number = condition->column == COLUMN_RUN_ID       ? trace->run_id
                     : condition->column == COLUMN_PROCESS_ID ? trace->process_id
                                                              : trace->id;

    return condition->text ? strcmp(condition->text, trace->run_name) != 0
                           : condition->number != (double)number;
}

bool plan_range(const table_plan *plan, const table_trace *trace, scan_range *range)
{
    *range = (scan_range){.trace_id = trace->id,
                          .packed = trace->packed,
                          .first_id = trace->first_call_id,
                          .last_id = trace->last_call_id,
                          .from = INT64_MIN,
                          .to = INT64_MAX};
    for (size_t i = 0; i < plan->conditions.count; i++) {
        const table_condition *condition = &plan->conditions.items[i];
        double time = condition->number;

        if (is_of_trace(condition->column) && rules_out_trace(condition, trace))
            return false;
        if (condition->column == COLUMN_START_SECONDS || condition->column == COLUMN_END_SECONDS)
            time = (double)trace->first_timestamp + time * (double)trace->frequency;
        /* A bound on a call's start or on its end leaves only calls that reach into the range. */
        if (condition->column == COLUMN_ID)
            limit(condition, condition->number, 0, &range->first_id, &range->last_id);
        else if (is_ordered(condition->column))
            limit(condition, time, 2 + fabs(time) * 1e-14, &range->from, &range->to);
    }
    return range->first_id <= range->last_id;
}

static bool passes(const table_condition *condition, const map_slot *entry)
{
    const table_thread *thread = entry->value;
    const table_procedure *procedure = entry->value;

    if (condition->text)
        return strcmp(condition->text,
                      condition->column == COLUMN_NAME ? procedure->name : procedure->stable_id) ==
               0;
    if (condition->column == COLUMN_OF(source_thread_id))
        return condition->number == (double)thread->source_id;
    if (condition->column == COLUMN_FIRST_THREAD_ID)
        return condition->number == (double)thread->first_id;
    if (condition->column == COLUMN_SYSTEM_THREAD_ID)
        return condition->number == (double)thread->system_id;
    return condition->number == (double)entry->key;
}

/* The entries that pass every condition on such columns. Returns false if there is no condition. */
static bool find_passing(const table_plan *plan, const pointer_map *map,
                         bool (*applies)(int column), slot_array *passing)
{
    bool narrowed = false;

    ARRAY_FREE(passing);
    for (size_t i = 0; i < plan->conditions.count; i++) {
        size_t kept = 0;

        if (!applies(plan->conditions.items[i].column))
            continue;
        if (!narrowed)
            *passing = map_sorted(map);
        narrowed = true;
        for (size_t j = 0; j < passing->count; j++)
            if (passes(&plan->conditions.items[i], &passing->items[j]))
                passing->items[kept++] = passing->items[j];
        passing->count = kept;
    }
    return narrowed;
}

bool plan_narrow(table_plan *plan, scan_range *range)
{
    slot_array passing = {0};
    bool possible = true;

    if (find_passing(plan, &plan->threads, is_of_thread, &passing)) {
        ARRAY_RESIZE(&plan->wanted_threads, passing.count);
        for (size_t i = 0; i < passing.count; i++)
            plan->wanted_threads.items[i] = (int64_t)passing.items[i].key;
        range->thread_ids = plan->wanted_threads.items;
        possible = (range->thread_count = passing.count) > 0;
    }
    if (find_passing(plan, &plan->procedures, is_of_procedure, &passing)) {
        ARRAY_RESIZE(&plan->wanted_procedures, passing.count);
        for (size_t i = 0; i < passing.count; i++)
            plan->wanted_procedures.items[i] = (uint32_t)passing.items[i].key;
        range->procedures = plan->wanted_procedures.items;
        possible = possible && (range->procedure_count = passing.count) > 0;
    }
    ARRAY_FREE(&passing);
    return possible;
}
