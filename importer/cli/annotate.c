/* nxprof annotate: one procedure's source and machine code, from the very build that was recorded,
 * with the heat of each line and instruction. */
#include "cli/commands.h"
#include "input/quantity.h"
#include "output/text/figures.h"
#include "output/text/style.h"
#include "output/text/views/source.h"

#include <stdio.h>

enum { FEW_SAMPLES = 100 };

typedef struct {
    const char *image_option, *source_option;
    bool no_code;
    loaded_run *run;
    const profile_procedure *subject;
    run_heat heat;
    annotated_image image;
    source_listing listing;
} annotation;

static void print_traced(const annotation *work)
{
    const profile_procedure *subject = work->subject;
    bool is_timed = health_has_traced_time(&work->run->health);

    printf(" %s", format_counted(subject->calls, "call").text);
    if (subject->calls > subject->untimed_calls)
        printf(", %s self, %s inclusive", format_seconds(subject->self_seconds).text,
               format_seconds(subject->inclusive_seconds).text);
    if (subject->untimed_calls && is_timed)
        printf(", %s untimed", format_count(subject->untimed_calls).text);
    if (subject->open_frames)
        printf(", %s still open", format_count(subject->open_frames).text);
}

static void print_heading(const annotation *work)
{
    const profile_procedure *subject = work->subject;
    const run_profile *profile = &work->run->profile;

    style_printf(STYLE_BOLD, "%s", subject->label);
    putchar(':');
    if (subject->has_calls || !profile->has_samples)
        print_traced(work);
    if (profile->has_samples) {
        printf("%s %s", subject->has_calls ? "\nsampled:" : "",
               format_counted(subject->samples, "sample").text);
        if (subject->samples)
            printf(", %s ± %s running in its own code, %s of the run",
                   format_seconds(subject->running_seconds).text,
                   format_seconds(subject->margin_seconds).text,
                   format_share(profile_share_of(profile, TIME_RUNNING, subject->running_seconds))
                       .text);
    }
    putchar('\n');
    if (subject->inclusive_heap.of[HEAP_ALLOCATIONS] > 0)
        printf("with its callees: %s\n",
               heap_describe(profile_known_heap(profile, &subject->inclusive_heap)));
}

static void add_notes(annotation *work)
{
    const source_listing *listing = &work->listing;
    run_health *health = &work->run->health;
    const char *label = work->subject->label;

    if (work->image.builds > 1)
        health_add_note(health, "several_builds", true,
                        "%zu images in this run hold %s, and its figures cover them all%s",
                        work->image.builds, label,
                        work->image.heat.count ? ", but for the heat of lines and code" : "");
    if (work->image.no_code && !work->no_code)
        health_add_note(health, "no_code", true,
                        "no machine code is shown: %s; --image gives the "
                        "recorded build's place",
                        work->image.no_code);
    if (listing->no_source && (work->image.procedure || !listing->no_lines))
        health_add_note(health, "no_source", true, "no source is shown: %s%s", listing->no_source,
                        *work->subject->source_file ? "; --source gives its place" : "");
    if (listing->doubt)
        health_add_note(health, listing->is_likely ? "unchecked_source" : "newer_source",
                        !listing->is_likely, "%s", listing->doubt);
    if (listing->no_lines)
        health_add_note(health, "no_lines", true, "no line has its heat: %s", listing->no_lines);
    if (listing->total.samples && listing->total.samples < FEW_SAMPLES)
        health_add_note(health, "few_line_samples", true,
                        "%s has only %s, so its shares are rough; record for longer", label,
                        format_counted(listing->total.samples, "sample").text);
    if (!work->run->profile.has_samples && heat_is_cold(&listing->total))
        health_add_note(health, "no_heat", false,
                        "only samples show the heat of lines: " SAMPLES_HINT);
}

/* The machine code is worth showing without the source, so only --source makes that a failure. */
static bool print_annotation(annotation *work, error_info *error)
{
    const lines_request request = {work->subject, work->source_option, work->image.path,
                                   &work->image.debug};
    source_listing *listing = &work->listing;
    edge_list callees = {0};

    edges_load(&work->run->input, &work->run->profile, &callees);
    ARRAY_KEEP(call_edge, edge, &callees,
               edge->caller == work->subject && (edge->calls || edge->open_frames));
    lines_list(&work->run->input, work->image.heat, &request, listing);

    bool ok = query_check(error);
    if (ok && listing->no_source && work->source_option)
        ok = error_set(error, "%s", listing->no_source);
    if (ok) {
        print_heading(work);
        source_print(listing);
        ok = work->no_code || work->image.no_code ||
             disassembly_print(&work->image, &listing->total, &callees, error);
        add_notes(work);
        health_print(&work->run->health, NULL);
    }
    ARRAY_FREE(&callees);
    return ok;
}

bool command_annotate(running_command *command, error_info *error)
{
    annotation work = {.run = &command->run};
    const option_spec options[] = {
        INPUT_OPTIONS(&command->input),
        INPUT_WINDOW_OPTIONS(&command->input),
        {"image", "FILE", "the .exe or .dll, if it has moved", .text = &work.image_option},
        {"source", "PATH", "the source file or its tree, if it has moved",
         .text = &work.source_option},
        {"no-code", NULL, "leave out the machine code", .flag = &work.no_code},
        {0}};
    const command_spec spec = {
        .operands = "INPUT NAME",
        .summary = "Shows a procedure's source and machine code, with the sampled time and the\n"
                   "allocations of each line and instruction, and the calls of each callee.",
        .example = "nxprof annotate nxprof-traces/app-1 parse_line",
        .options = options};

    if (!command_parse(command, spec, error) || !run_load(&command->input, work.run, error) ||
        !lookup_procedure(&work.run->profile, command->operands.items[1], &work.subject, error))
        return false;
    heat_load(&work.run->input, &work.run->profile, &work.heat);

    bool ok = annotated_image_open(work.run, work.subject, heat_of(&work.heat, work.subject),
                                   work.image_option, &input_symbol_folders, &work.image, error) &&
              print_annotation(&work, error);

    lines_free(&work.listing);
    annotated_image_close(&work.image);
    heat_free(&work.heat);
    return ok;
}
