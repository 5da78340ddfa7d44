/* Applies VirtualAlloc and VirtualFree to the ranges of committed pages.
 *
 * A page belongs to the call that first committed it, and any part of a range can be given back. */
#include "ingest/heap/account.h"

#include <string.h>

/* The index of the first range that ends after `address`. */
static size_t first_after(const heap_account *account, uint64_t address)
{
    size_t low = 0, high = account->ranges.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (account->ranges.items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void insert(heap_account *account, size_t index, heap_range range)
{
    size_t later = account->ranges.count - index;

    ARRAY_PUSH(&account->ranges);
    memmove(&account->ranges.items[index + 1], &account->ranges.items[index], later * sizeof range);
    account->ranges.items[index] = range;
}

static uint64_t end_of(const heap_step *step)
{
    return step->size > UINT64_MAX - step->address ? UINT64_MAX : step->address + step->size;
}

void account_commit(heap_account *account, heap_actor *actor, const heap_step *step)
{
    heap_site *site = &account->sites.items[step->site];
    uint64_t start = step->address, end = end_of(step), added = 0;

    for (size_t i = first_after(account, start); start < end; i++) {
        uint64_t next = i < account->ranges.count ? account->ranges.items[i].start : end;

        if (start < next) {
            heap_range range = {start, next < end ? next : end, step->site, actor->id};

            insert(account, i, range);
            account_change(account, site, range.end - start, 1);
            added += range.end - start;
            actor->latest[ARENA_VIRTUAL] = start;
        }
        start = account->ranges.items[i].end;
    }
    site->allocations += added > 0;
    site->bytes += added;
}

/* Makes `address` the edge of a range, if it lies in one. Returns the first range from there on. */
static size_t split_at(heap_account *account, uint64_t address)
{
    size_t index = first_after(account, address);

    if (index == account->ranges.count || account->ranges.items[index].start >= address)
        return index;

    heap_range upper = account->ranges.items[index];

    upper.start = account->ranges.items[index].end = address;
    insert(account, index + 1, upper);
    account_change(account, &account->sites.items[upper.site], 0, 1);
    return index + 1;
}

void account_decommit(heap_account *account, heap_actor *actor, const heap_step *step)
{
    size_t first = split_at(account, step->address), last = split_at(account, end_of(step));
    heap_site *freeing = &account->sites.items[step->site];

    if (first == last)
        return;
    freeing->frees++;
    for (size_t i = first; i < last; i++) {
        const heap_range *range = &account->ranges.items[i];
        heap_site *site = &account->sites.items[range->site];

        if (range->thread == actor->id && range->start == actor->latest[ARENA_VIRTUAL]) {
            site->temporary++;
            actor->latest[ARENA_VIRTUAL] = 0;
        }
        freeing->freed_bytes += range->end - range->start;
        account_change(account, site, range->start - range->end, UINT64_MAX);
    }
    memmove(&account->ranges.items[first], &account->ranges.items[last],
            (account->ranges.count - last) * sizeof(heap_range));
    account->ranges.count -= last - first;
}
