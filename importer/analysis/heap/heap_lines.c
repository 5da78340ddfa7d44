/* Makes a line for each stack, and merges them in steps: by callee, by line, and by procedure. */
#include "analysis/heap/heap_lines.h"

#include <string.h>

DEFINE_ORDER(by_procedure_only, heap_line, COMPARE(a->place->procedure, b->place->procedure));

DEFINE_ORDER(by_line, heap_line, by_procedure_only(a, b), COMPARE(a->place->line, b->place->line),
             strcmp(a->place->file, b->place->file));

DEFINE_ORDER(by_callee, heap_line, by_line(a, b),
             COMPARE((uintptr_t)a->called, (uintptr_t)b->called));

DEFINE_ORDER(most_first, heap_line, COMPARE(b->key, a->key),
             COMPARE(b->amounts.of[HEAP_BYTES], a->amounts.of[HEAP_BYTES]),
             strcmp(a->place->procedure->label, b->place->procedure->label), by_line(a, b));

/* A merged line keeps the place and the callee of its heaviest part. */
static void merge(heap_lines *lines, heap_figure figure, int (*same)(const void *, const void *))
{
    size_t kept = 0;
    double most = 0;

    for (size_t i = 0; i < lines->count; i++) {
        heap_line part = lines->items[i];
        bool is_new = !kept || same(&lines->items[kept - 1], &part);
        heap_line *sum = &lines->items[(kept += is_new) - 1];
        heap_amounts amounts = is_new ? (heap_amounts){0} : sum->amounts;

        heap_add(&amounts, &part.amounts);
        if (is_new || part.amounts.of[figure] > most) {
            most = part.amounts.of[figure];
            *sum = part;
        }
        sum->amounts = amounts;
        sum->key = amounts.of[figure];
    }
    lines->count = kept;
}

void heap_list_lines(const run_profile *profile, memory_kind kind, heap_figure figure,
                     bool by_procedure, heap_lines *lines)
{
    const run_heap *heap = &profile->heap;

    FOR_EACH (const heap_stack, stack, &heap->stacks) {
        if (stack->kind == kind)
            *ARRAY_PUSH(lines) =
                (heap_line){heap_place_of(heap, stack->owner), stack->amounts,
                            .called = heap_place_of(heap, stack->called)->procedure};
    }
    ARRAY_SORT(lines, by_callee);
    merge(lines, figure, by_callee);
    merge(lines, figure, by_line);
    if (by_procedure)
        merge(lines, figure, by_procedure_only);
    ARRAY_SORT(lines, most_first);
}
