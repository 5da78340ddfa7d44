/* Keeps a run's list of notes. */
#include "analysis/health/health.h"

#include "support/buffer.h"
#include "support/memory.h"

#include <stdio.h>
#include <string.h>

void health_add_note(run_health *health, const char *kind, bool is_warning, const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    *ARRAY_PUSH(&health->notes) = (health_note){kind, is_warning, buffer_take(&text)};
}

void health_drop_note(run_health *health, const char *kind)
{
    size_t kept = 0;

    for (size_t i = 0; i < health->notes.count; i++) {
        if (strcmp(health->notes.items[i].kind, kind) == 0)
            free(health->notes.items[i].text);
        else
            health->notes.items[kept++] = health->notes.items[i];
    }
    health->notes.count = kept;
}

static bool is_among(const char *kind, const char *const *kinds, size_t count)
{
    while (count && strcmp(kind, kinds[count - 1]) != 0)
        count--;
    return count > 0;
}

bool health_note_concerns(const health_note *note, time_kind time)
{
    static const char *const traced[] = {"open_frames", "counted_calls", "untimed_calls",
                                         "overhead",    "stalls",        "stack_switch"};
    static const char *const sampled[] = {"starved",        "missed_samples", "partial_stacks",
                                          "missing_images", "partly_sampled", "partly_traced",
                                          "cut_samples",    "profiler_time"};
    static const char *const timed[] = {"heap_cost", "few_samples", "times_disagree"};

    if (time_is_heap(time))
        return !is_among(note->kind, traced, COUNT_OF(traced)) &&
               !is_among(note->kind, timed, COUNT_OF(timed)) &&
               (!is_among(note->kind, sampled, COUNT_OF(sampled)) ||
                strcmp(note->kind, "missing_images") == 0);
    if (text_starts_with(note->kind, "heap_"))
        return strcmp(note->kind, "heap_cost") == 0;
    return time == TIME_TRACED ? !is_among(note->kind, sampled, COUNT_OF(sampled))
                               : !is_among(note->kind, traced, COUNT_OF(traced));
}

void health_focus(run_health *health, time_kind time)
{
    for (size_t i = health->notes.count; i-- > 0;) {
        health_note *note = &health->notes.items[i];

        note->is_warning |= strcmp(note->kind, "counted_calls") == 0;
        if (!health_note_concerns(note, time))
            health_drop_note(health, note->kind);
    }
}

void health_print(const run_health *health, const char *subject)
{
    const char *colon = subject ? ": " : "";

    fflush(stdout);
    for (size_t i = 0; i < health->notes.count; i++) {
        const health_note *note = &health->notes.items[i];

        if (note->is_warning)
            warning_print("%s%s%s", subject ? subject : "", colon, note->text);
        else
            note_print("note: %s%s%s", subject ? subject : "", colon, note->text);
    }
}
