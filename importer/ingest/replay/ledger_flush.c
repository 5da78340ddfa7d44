/* Adds the ledger to the database. Every table of totals is the same tallies, grouped its own way,
 * so the tables cannot disagree. */
#include "ingest/replay/ledger.h"

/* Returns false if the tally has no place in that table. */
static bool group_key(grouping by, const thread_tally *tally, uint64_t *key)
{
    const stack_node *node = tally->node;
    bool returned = tally->totals.timed_calls || tally->totals.untimed_returns;
    bool called = returned || tally->totals.counted_calls;

    switch (by) {
    case BY_STACK:
        *key = node->index;
        return node->key.id && (returned || !node->stored);
    case BY_THREAD_STACK:
        *key = (uint64_t)tally->thread_id << 32 | node->index;
        return node->key.id && returned;
    case BY_PROCEDURE:
        *key = node->key.procedure;
        return called;
    case BY_THREAD:
        *key = (uint64_t)tally->thread_id << 32 | node->key.procedure;
        return called;
    default:
        *key = (uint64_t)node->caller << 32 | node->key.procedure;
        *key |= stack_is_indirect(&node->key) ? NXP_ID_INDIRECT : 0;
        return node->caller && returned;
    }
}

static void flush_groups(trace_store *store, grouping by, const slot_array *tallies)
{
    slot_array members = {0};
    call_totals totals = CALL_TOTALS_EMPTY;
    uint64_t key = 0;

    for (size_t i = 0; i < tallies->count; i++)
        if (group_key(by, tallies->items[i].value, &key))
            *ARRAY_PUSH(&members) = (map_slot){key, tallies->items[i].value};
    slots_sort(&members);
    for (size_t i = 0; i < members.count; i++) {
        const thread_tally *member = members.items[i].value;

        totals_merge(&totals, &member->totals);
        if (i + 1 == members.count || members.items[i + 1].key != members.items[i].key) {
            store_totals(store, by, member->thread_id, member->node->caller, &member->node->key,
                         &totals);
            totals = CALL_TOTALS_EMPTY;
        }
    }
    ARRAY_FREE(&members);
}

static void flush_tallies(call_ledger *ledger)
{
    /* A stack whose frames are all still open needs its row too. */
    for (size_t i = 0; i < ledger->nodes.count; i++)
        if (!ledger->nodes.items[i]->tally)
            ledger_switch_tally(ledger, ledger->nodes.items[i], 0);

    slot_array tallies = map_sorted(&ledger->tallies);

    for (grouping by = 0; by < GROUPINGS; by++)
        flush_groups(ledger->store, by, &tallies);
    for (size_t i = 0; i < tallies.count; i++) {
        thread_tally *tally = tallies.items[i].value;

        tally->totals = CALL_TOTALS_EMPTY;
        tally->node->stored = true;
    }
    ARRAY_FREE(&tallies);
}

static void flush_spreads(call_ledger *ledger)
{
    slot_array procedures = map_sorted(&ledger->procedures);
    ARRAY_OF(uint32_t) slower = {0};

    for (size_t i = 0; i < procedures.count; i++) {
        ledger_procedure *procedure = procedures.items[i].value;
        bool may_have_rows = ledger->root.inherited || procedure->stored;

        if (durations_flush(&procedure->spread, ledger->store, procedure->source_id) &&
            may_have_rows)
            *ARRAY_PUSH(&slower) = procedure->source_id;
        procedure->stored = true;
    }
    store_flush(ledger->store);
    for (size_t i = 0; i < slower.count; i++)
        store_trim_slow_calls(ledger->store, slower.items[i]);
    ARRAY_FREE(&slower);
    ARRAY_FREE(&procedures);
}

void ledger_flush(call_ledger *ledger)
{
    flush_tallies(ledger);
    flush_spreads(ledger);
}
