/* The stacks of one depth and one return address form a tree, which lives in a hash table: where a
 * stack differs from an entry, the first word that differs names the next entry to try.
 *
 * Entries never change or go. Once there is no room for more, other stacks are walked each time. */
#include "unwind/known.h"

#include "base/memory.h"
#include "hook/thread.h"
#include "nxp_hash.h"
#include "nxp_waits.h"
#include "unwind/state.h"
#include "unwind/unwind.h"

enum { SLOTS = 1 << 16, MOST_PROBES = 16, MOST_TRIES = 32, ENTRIES_SIZE = 16 * NXP_MIB };

typedef struct entry {
    uint64_t name, depth, rbp;
    uint32_t key, word_count;
    nxp_stack_word words[];
} entry;

typedef struct nxp_known {
    SLIST_HEADER spare_trails;
    _Atomic size_t used;
    _Alignas(64) const entry *_Atomic slots[SLOTS];
    uint8_t entries[ENTRIES_SIZE];
} nxp_known;

/* Where a search stands. */
typedef struct search {
    const uintptr_t *first;
    uint64_t depth, rbp; /* both as distances from `first` */
    uint64_t name;
} search;

bool nxp_known_init(void)
{
    if (!nxp_unwind_state->known) {
        nxp_known *known = nxp_pages_allocate(sizeof *known);

        if (known)
            InitializeSListHead(&known->spare_trails);
        nxp_unwind_state->known = known;
    }
    return nxp_unwind_state->known != NULL;
}

/* The slot that has this name, or the empty one where it would go, or NULL. */
NXP_INLINE const entry *_Atomic *find_slot(nxp_known *known, const search *at, const entry **found)
{
    for (size_t i = 0; i < MOST_PROBES; i++) {
        const entry *_Atomic *slot = &known->slots[(at->name + i) % SLOTS];

        /* Pairs with the exchange in remember: an entry is whole before it is in a slot. */
        *found = atomic_load_explicit(slot, memory_order_acquire);
        if (!*found || ((*found)->name == at->name && (*found)->depth == at->depth))
            return slot;
    }
    *found = NULL;
    return NULL;
}

/* Otherwise it moves the search on. The depths are equal, so every word is inside the stack. */
NXP_INLINE bool matches(const entry *candidate, search *at)
{
    if (candidate->rbp && candidate->rbp != at->rbp) {
        at->name = nxp_hash_word(at->name, at->rbp);
        return false;
    }
#pragma clang loop unroll_count(4)
    for (uint32_t i = 0; i < candidate->word_count; i++) {
        uint32_t place = candidate->words[i].place;
        uint64_t value = at->first[place / 2] - (place & 1 ? (uintptr_t)at->first : 0);

        if (!NXP_LIKELY(value == candidate->words[i].value)) {
            at->name = nxp_hash_word(at->name + place, value);
            return false;
        }
    }
    return true;
}

static void remember(nxp_known *known, const entry *_Atomic *slot, const search *at,
                     const nxp_trail *trail, uint32_t key)
{
    size_t words_size = trail->word_count * sizeof(nxp_stack_word);
    size_t size = (sizeof(entry) + words_size + 7) & ~(size_t)7;
    size_t end = known->used < ENTRIES_SIZE ? known->used += size : SIZE_MAX;
    const entry *none = NULL;

    if (end > ENTRIES_SIZE)
        return;
    entry *added = (entry *)(known->entries + end - size);
    *added = (entry){at->name, at->depth, trail->rbp, key, trail->word_count};
    nxp_copy(added->words, trail->words, words_size);
    atomic_compare_exchange_strong(slot, &none, added);
}

/* A trail is too large for the stack of a thread that may have little left. */
static __attribute__((noinline)) uint32_t walk(nxp_known *known, const entry *_Atomic *slot,
                                               const search *at)
{
    uintptr_t rbp = (uintptr_t)at->first + at->rbp;
    nxp_visit visit = nxp_visit_begin();
    nxp_trail *trail = (nxp_trail *)InterlockedPopEntrySList(&known->spare_trails);
    uint32_t key = 0;

    if (trail || (trail = nxp_pages_allocate(sizeof *trail))) {
        size_t count = nxp_unwind_trail(at->first, rbp, trail);

        key = nxp_define(NXP_DEFINITION_STACK, trail->frames, count * sizeof *trail->frames);
        if (slot && key)
            remember(known, slot, at, trail, key);
        InterlockedPushEntrySList(&known->spare_trails, &trail->spare);
    }
    nxp_visit_end(&visit);
    return key;
}

uint32_t nxp_known_key(const uintptr_t *return_slot, uintptr_t rbp)
{
    const NT_TIB *stack = (const NT_TIB *)NtCurrentTeb();
    nxp_known *known = nxp_unwind_state->known;
    uintptr_t first = (uintptr_t)return_slot, base = (uintptr_t)stack->StackBase;
    search at = {.first = return_slot, .depth = base - first, .rbp = rbp - first};

    if (first < (uintptr_t)stack->StackLimit || first >= base)
        return walk(known, NULL, &at);
    at.name = nxp_hash_word(at.depth << 32 | nxp_unwind_state->unloads, *return_slot);
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        const entry *found = NULL;
        const entry *_Atomic *slot = find_slot(known, &at, &found);

        if (!found)
            return walk(known, slot, &at);
        if (matches(found, &at))
            return found->key;
    }
    return walk(known, NULL, &at);
}
