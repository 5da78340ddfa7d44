/* Introduces a run, in the same words for every command. */
#ifndef TEXT_SUMMARY_H
#define TEXT_SUMMARY_H

#include "analysis/run.h"
#include "output/text/sheet.h"

/* Starts a view. JSON gets the member "run". People get the line below, and one with the sampled
 * time that is not shown, and the notes are narrowed to that kind of time. */
void run_print_heading(loaded_run *run, time_kind time);
/* Prints the run's name, its time of that kind, its calls, its threads, and its
 * elapsed and processor time. */
void run_print_time_heading(const loaded_run *run, time_kind time);
/* The same without the last two, for a comparison, which sets them side by side. */
void run_print_totals(const loaded_run *run, time_kind time);
/* Writes the same as an object, with the notes. */
void run_write_json(const loaded_run *run, json_writer *json, const char *key);
void note_write_members(const health_note *note, json_writer *json);
/* Prints the notes on standard error. Markdown is pasted without that, so it has the warnings too.
 * `subject` may be NULL. */
void run_print_notes(const run_health *health, const char *subject);

#endif
