/* Why a program left no trace. What the sampler saw of its runtime comes first, then how it ended,
 * and only then what its file and its variables suggest. */
#include "cli/record/record.h"

#include "image/image.h"
#include "nxp_trace.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

bool record_variable_is(const char *name, const char *expected)
{
    const char *value = kept_take(environment_get(name));

    return text_equal_nocase(value ? value : "", expected);
}

static bool is_flight(const recording *record)
{
    return record->mode == NXP_MODE_FLIGHT ||
           (record->mode == MODE_INHERITED && record_variable_is("NEXUS_PROFILE_MODE", "flight"));
}

static const char *keeping_cause(const recording *record)
{
    return is_flight(record) ? "in flight mode, only a snapshot or a crash writes one"
                             : "with NEXUS_PROFILE_KEEP, only a snapshot or a crash writes one";
}

static const char paused_cause[] = "it started paused, and nothing started the capture";

static const char *seen_cause(const recording *record)
{
    const sampler_findings *seen = &record->findings;

    if (seen->captured)
        return "it made one, which was then deleted or moved out of the recording's folder";
    if (seen->only_kept)
        return keeping_cause(record);
    if (seen->tried)
        return "its capture could not start, or the trace was deleted: its own message says which";
    return seen->with_runtime ? paused_cause : NULL;
}

/* The loader's statuses. Linux keeps only their last byte. */
static const char *loader_cause(const recording *record)
{
    static const struct {
        uint32_t status;
        const char *cause;
    } failures[] = {
        {0xC0000135, "it did not start: a DLL that it needs is missing"},
        {0xC0000139, "it did not start: a DLL lacks a function that it needs"},
        {0xC000007B, "it did not start: it or one of its DLLs is not a Win64 image"},
        {0xC0000142, "it did not start: one of its DLLs failed to initialise"},
    };
    uint32_t mask = HOST_IS_WINDOWS ? UINT32_MAX : UINT8_MAX;

    for (size_t i = 0; i < COUNT_OF(failures); i++)
        if ((uint32_t)record->result.exit_code == (failures[i].status & mask))
            return failures[i].cause;
    return NULL;
}

/* Without the sampler's findings, or with a runtime that is too old to show itself. */
static const char *likely_cause(const recording *record)
{
    if (record_variable_is("NEXUS_PROFILE_START", "paused"))
        return paused_cause;
    if (is_flight(record) || environment_is_on("NEXUS_PROFILE_KEEP"))
        return keeping_cause(record);
    return NULL;
}

/* Samples are all that it can give. Too few fail only a run that a database was to keep. */
static bool explain_plain_program(const recording *record, bool is_kept, error_info *error)
{
    const char *name = path_name(record->program);

    if (record->is_windows_program)
        note_print("%s was not built with -profile, so there are no counts of calls: "
                   "`nxprof record --instrument` gets them",
                   name);
    else
        note_print(
            "%s ran no program that was built with -profile, so there are no counts of calls",
            name);
    if (is_kept)
        return true;
    error_set(error, "%s ran too briefly for a profile of samples alone, so nothing is kept", name);
    if (record->database)
        return error_hint(error, "record a longer run, or compile and link it with -profile");
    warning_print("%s", error->message);
    *error = (error_info){0};
    return true;
}

bool record_explain_no_trace(const recording *record, bool is_kept, error_info *error)
{
    image_file image = {0};
    error_info unreadable = {0};
    bool is_readable = image_open(record->program, &image, &unreadable);
    bool is_instrumented = image.procedures.count > image.skipped_count;
    /* A plain program can end before the sampler has found it. */
    bool has_run = record->findings.processes ||
                   (record->is_windows_program && is_readable && !record->lacks_sampler);
    const char *cause = seen_cause(record);

    image_close(&image);
    if (!cause && record->is_windows_program &&
        (is_instrumented || !record->findings.running_samples))
        cause = loader_cause(record);
    if (!cause && !is_instrumented && record->sample_hz && has_run)
        return explain_plain_program(record, is_kept, error);
    error_set(error, "%s wrote no trace", path_name(record->program));
    if (!cause && is_readable && !is_instrumented)
        cause = "it is not instrumented: compile and link it with -profile, or record it with "
                "--instrument";
    if (!cause && !is_readable && record->is_windows_program)
        cause = unreadable.message;
    if (!cause)
        cause = likely_cause(record);
    if (!cause && !record->is_windows_program)
        cause = "it ran no Win64 program that was built with -profile, or changed its "
                "NEXUS_PROFILE_DIR";
    if (!cause && !record->lacks_sampler && record->result.exit_code)
        cause = "it crashed or was ended before the profiler's runtime had started, as in the "
                "start-up of a DLL";
    return error_hint(error, "%s",
                      cause ? cause
                            : "its own messages may say why, or else set NEXUS_PROFILE_TRACE=1");
}
