/* Makes a line for each stack, and merges them in steps: by callee, by line, and by procedure. */
#include "analysis/heap/heap_lines.h"

#include <string.h>

static int by_procedure_only(const void *left, const void *right)
{
    const heap_line *a = left, *b = right;

    return COMPARE(a->place->procedure, b->place->procedure);
}

static int by_line(const void *left, const void *right)
{
    const heap_line *a = left, *b = right;
    int order = by_procedure_only(a, b);

    order = order ? order : COMPARE(a->place->line, b->place->line);
    return order ? order : strcmp(a->place->file, b->place->file);
}

static int by_callee(const void *left, const void *right)
{
    const heap_line *a = left, *b = right;
    int order = by_line(a, b);

    return order ? order : COMPARE((uintptr_t)a->called, (uintptr_t)b->called);
}

static int most_first(const void *left, const void *right)
{
    const heap_line *a = left, *b = right;
    int order = COMPARE(b->key, a->key);

    order = order ? order : COMPARE(b->amounts.of[HEAP_BYTES], a->amounts.of[HEAP_BYTES]);
    order = order ? order : strcmp(a->place->procedure->label, b->place->procedure->label);
    return order ? order : by_line(a, b);
}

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

    for (size_t i = 0; i < heap->stacks.count; i++) {
        const heap_stack *stack = &heap->stacks.items[i];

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
