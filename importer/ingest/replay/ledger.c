/* Finds and makes the ledger's entries. ledger_flush.c writes them out. */
#include "ingest/replay/ledger.h"

#include "ingest/store/records.h"

#include <inttypes.h>

/* What an entry costs beyond its own size: slots in a map, and the allocator's header. */
enum { ENTRY_OVERHEAD_BYTES = 4 * sizeof(map_slot) + 16 };

static void *new_entry(call_ledger *ledger, pointer_map *map, uint64_t key, size_t size)
{
    void *entry = memory_alloc(1, size);

    map_set(map, key, entry);
    ledger->bytes += size + ENTRY_OVERHEAD_BYTES;
    return entry;
}

void ledger_open(call_ledger *ledger, issue_log *issues, bool continued)
{
    *ledger = (call_ledger){
        .store = issues->store,
        .issues = issues,
        .root = {.index = UINT32_MAX, .inherited = continued},
        .last_stack_id = store_last_stack_id(issues->store),
    };
}

static void free_procedure(void *procedure)
{
    durations_free(&((ledger_procedure *)procedure)->spread);
    free(procedure);
}

void ledger_free(call_ledger *ledger)
{
    for (size_t i = 0; i < ledger->nodes.count; i++)
        free(ledger->nodes.items[i]);
    ARRAY_FREE(&ledger->nodes);
    map_free(&ledger->children, NULL);
    map_free(&ledger->stackless, NULL);
    map_free(&ledger->tallies, free);
    map_free(&ledger->procedures, free_procedure);
}

ledger_procedure *ledger_find_procedure(call_ledger *ledger, uint32_t source_id)
{
    ledger_procedure *procedure = map_get(&ledger->procedures, source_id);

    if (procedure)
        return procedure;
    if (!ledger->all_defined && store_stand_in_procedure(ledger->store, source_id))
        issues_add(ledger->issues, ISSUE_UNDEFINED_PROCEDURE, ISSUE_NOWHERE,
                   "procedure %" PRIu32 " was used without a definition; its calls are kept",
                   source_id);
    procedure = new_entry(ledger, &ledger->procedures, source_id, sizeof *procedure);
    procedure->source_id = source_id;
    return procedure;
}

static stack_node *new_node(call_ledger *ledger, pointer_map *map, uint64_t key, uint32_t caller,
                            uint32_t procedure)
{
    stack_node *node = new_entry(ledger, map, key, sizeof *node);

    node->key.procedure = procedure;
    node->procedure = ledger_find_procedure(ledger, procedure);
    node->caller = caller;
    node->index = (uint32_t)ledger->nodes.count;
    *ARRAY_PUSH(&ledger->nodes) = node;
    return node;
}

stack_node *ledger_add_child(call_ledger *ledger, const stack_node *parent, uint32_t entry)
{
    stack_node *node = new_node(ledger, &ledger->children, ledger_child_key(parent, entry),
                                parent->key.procedure, entry_procedure(entry));

    node->key.entry = entry;
    node->key.parent_id = parent->key.id;
    node->key.depth = parent == &ledger->root ? 0 : parent->key.depth + 1;
    if (parent->inherited)
        node->key.id = store_find_stack(ledger->store, parent->key.id, entry);
    node->inherited = node->stored = node->key.id != 0;
    if (!node->inherited)
        node->key.id = ++ledger->last_stack_id;
    return node;
}

stack_node *ledger_stackless(call_ledger *ledger, uint32_t caller, uint32_t procedure)
{
    uint64_t key = (uint64_t)caller << 32 | procedure;
    stack_node *node = map_get(&ledger->stackless, key);

    if (node)
        return node;
    if (caller)
        ledger_find_procedure(ledger, caller);
    return new_node(ledger, &ledger->stackless, key, caller, procedure);
}

void ledger_switch_tally(call_ledger *ledger, stack_node *node, int64_t thread_id)
{
    uint64_t key = (uint64_t)thread_id << 32 | node->index;

    node->tally = map_get(&ledger->tallies, key);
    if (!node->tally) {
        node->tally = new_entry(ledger, &ledger->tallies, key, sizeof *node->tally);
        *node->tally = (thread_tally){thread_id, CALL_TOTALS_EMPTY, node};
    }
}

void ledger_add_slow(call_ledger *ledger, stack_node *node, const call_row *call,
                     uint64_t call_number)
{
    slow_call_row slow = {
        .trace_id = call->trace_id,
        .procedure = call->procedure,
        .call_number = store_number(call_number),
        .thread_id = call->thread_id,
        .flags = call->flags & CALL_UNWIND,
        .inclusive_ticks = call->inclusive_ticks,
        .self_ticks = call->self_ticks,
        .stack_id = call->stack_id,
        .start_time = call->start_time,
        .excluded_ticks = call->excluded_ticks,
    };

    ledger->bytes += durations_add_slow(&node->procedure->spread, &slow);
}
