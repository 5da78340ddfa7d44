/* Finds the frame that an allocation is charged to: the program's own code, above the containers
 * and allocators that only passed its request on. */
#include "analysis/profile/names.h"
#include "analysis/profile/profile.h"

#include "support/memory.h"

#include <string.h>

typedef struct {
    const profile_procedure *first_caller;
    bool has_more_callers, is_judged, passes_on;
} procedure_facts;

static bool is_library_name(const char *name, const char *bare)
{
    static const char *const scopes[] = {
        "std::",  "__gnu_cxx::", "boost::",     "absl::",  "eastl::",
        "core::", "alloc::",     "hashbrown::", "__rust_", "__rdl_"};

    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (text_starts_with(bare, scopes[i]) ||
            (*name == '<' && text_starts_with(name + 1, scopes[i])))
            return true;
    return text_starts_with(name_last(bare), "operator new");
}

/* The compiler's own headers define functions such as printf, which get instrumented too. */
static bool is_library_file(const char *path)
{
    static const char *const folders[] = {"/include/c++/", "mingw32/include/", "mingw-w64/include/",
                                          "Windows Kits",  "/MSVC/",           "\\MSVC\\"};

    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strstr(path, folders[i]))
            return true;
    return false;
}

/* Such as xmalloc, luaM_realloc_ or pool::allocate. */
static bool is_allocator_name(char *bare)
{
    for (size_t length = strlen(bare); length && bare[length - 1] == '_';)
        bare[--length] = '\0';
    return text_ends_with_nocase(bare, "alloc") || text_ends_with_nocase(bare, "allocate");
}

/* A name alone could mislead, so an allocator must also serve more than one procedure. */
static bool passes_on(const profile_procedure *p, procedure_facts *facts)
{
    if (!facts->is_judged) {
        char *bare = name_bare(p->name);

        facts->passes_on = !*p->stable_id || is_library_name(p->name, bare) ||
                           is_library_file(p->source_file) ||
                           (facts->has_more_callers && is_allocator_name(bare));
        facts->is_judged = true;
        free(bare);
    }
    return facts->passes_on;
}

static void note_callers(const run_profile *profile, procedure_facts *facts)
{
    const run_heap *heap = &profile->heap;

    for (size_t i = 1; i < heap->frames.count; i++) {
        const heap_frame *frame = &heap->frames.items[i];
        const profile_procedure *caller = heap_place_of(heap, frame->parent)->procedure;
        procedure_facts *own = &facts[profile_index(profile, heap_place_of(heap, i)->procedure)];

        if (!frame->is_used || !caller)
            continue;
        own->has_more_callers |= own->first_caller && own->first_caller != caller;
        own->first_caller = caller;
    }
}

/* Without an instrumented procedure on the stack, its top serves. */
static size_t find_innermost(const run_heap *heap, size_t top)
{
    for (size_t at = top; at; at = heap->frames.items[at].parent)
        if (*heap_place_of(heap, at)->procedure->stable_id)
            return at;
    return top;
}

void heap_find_owners(run_profile *profile)
{
    run_heap *heap = &profile->heap;
    const heap_frame *frames = heap->frames.items;
    procedure_facts *facts = memory_alloc(profile->procedures.count + 1, sizeof *facts);

    note_callers(profile, facts);
    FOR_EACH (heap_stack, stack, &heap->stacks) {
        size_t at = stack->innermost = find_innermost(heap, stack->top);

        for (; at; at = frames[at].parent) {
            const profile_procedure *p = heap_place_of(heap, at)->procedure;

            if (!passes_on(p, &facts[profile_index(profile, p)]))
                break;
        }
        stack->owner = at ? at : stack->innermost;
        for (at = stack->top; at != stack->owner; at = frames[at].parent)
            stack->called = at;
    }
    free(facts);
}
