#include "drain/stacks.h"

#include "base/memory.h"
#include "drain/state.h"

enum { FIRST_CAPACITY = 16, FEW_STACKS = 256 };

static size_t bucket_of(uint64_t base)
{
    return nxp_hash_word(0, base) % NXP_STACK_BUCKETS;
}

uint32_t nxp_stacks_new_id(void)
{
    nxp_stacks *stacks = &nxp_drain_state->stacks;

    stacks->last_id = stacks->last_id % NXP_EVENT_MAX_ID + 1;
    return stacks->last_id;
}

nxp_stack *nxp_stacks_get(uint64_t base)
{
    nxp_stack **bucket = &nxp_drain_state->stacks.buckets[bucket_of(base)];
    nxp_stack *stack = *bucket;

    while (stack && stack->base != base)
        stack = stack->next;
    if (stack || !(stack = nxp_piece_allocate(sizeof *stack)))
        return stack;
    stack->base = base;
    stack->id = nxp_stacks_new_id();
    stack->next = *bucket;
    nxp_order_stores();
    *bucket = stack;
    nxp_drain_state->stacks.count++;
    return stack;
}

nxp_stack *nxp_stacks_own(const nxp_thread *thread)
{
    nxp_stack *own = thread->track.id && thread->own_base ? nxp_stacks_get(thread->own_base) : NULL;

    return own && own->owner == thread->track.id ? own : NULL;
}

nxp_stack *nxp_stacks_next(const nxp_stack *stack)
{
    if (stack && stack->next)
        return stack->next;
    for (size_t i = stack ? bucket_of(stack->base) + 1 : 0; i < NXP_STACK_BUCKETS; i++) {
        if (nxp_drain_state->stacks.buckets[i])
            return nxp_drain_state->stacks.buckets[i];
    }
    return NULL;
}

/* Moves the frames with stores of its own, because the caller's journal may be half filled. */
bool nxp_stack_reserve(nxp_stack *stack, uint64_t depth)
{
    nxp_call *old_frames = stack->frames;
    uint64_t old_capacity = stack->capacity;
    uint64_t capacity = FIRST_CAPACITY;

    if (depth <= old_capacity)
        return true;
    while (capacity < depth)
        capacity *= 2;
    nxp_call *frames = nxp_piece_allocate(capacity * sizeof *frames);
    if (!frames)
        return false;
    nxp_copy(frames, old_frames, stack->depth * sizeof *frames);
    stack->frames = frames;
    nxp_order_stores();
    stack->capacity = capacity;
    nxp_piece_free(old_frames, old_capacity * sizeof *frames);
    return true;
}

static void free_stacks(bool only_empty)
{
    nxp_stacks *stacks = &nxp_drain_state->stacks;

    for (size_t i = 0; i < NXP_STACK_BUCKETS; i++) {
        for (nxp_stack **link = &stacks->buckets[i], *stack; (stack = *link);) {
            if (only_empty && (stack->depth > 0 || stack->owner)) {
                link = &stack->next;
                continue;
            }
            *link = stack->next;
            nxp_order_stores();
            nxp_piece_free(stack->frames, stack->capacity * sizeof *stack->frames);
            nxp_piece_free(stack, sizeof *stack);
            stacks->count--;
        }
    }
    stacks->count_after_sweep = stacks->count;
}

void nxp_stacks_sweep(void)
{
    const nxp_stacks *stacks = &nxp_drain_state->stacks;

    if (stacks->count > 2 * stacks->count_after_sweep + FEW_STACKS)
        free_stacks(true);
}

void nxp_stacks_free(void)
{
    free_stacks(false);
    nxp_drain_state->stacks.last_id = 0;
}
