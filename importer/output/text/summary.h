/* Introduces a run, in the same words for every command. */
#ifndef TEXT_SUMMARY_H
#define TEXT_SUMMARY_H

#include "analysis/run.h"
#include "output/text/json.h"

/* Prints what heads a table: the run's name, its time of that kind, its calls, its threads, and its
 * elapsed and processor time. */
void run_print_time_heading(const loaded_run *run, time_kind time);
/* The same without the last two, for a comparison, which sets them side by side. */
void run_print_totals(const loaded_run *run, time_kind time);
/* For a sampled time, prints a line with the totals of the sampled time that is not shown. */
void run_print_other_times(const loaded_run *run, time_kind time);
/* Writes the same as an object, with the notes. */
void run_write_json(const loaded_run *run, json_writer *json, const char *key);
/* Writes the notes as an array of {kind, level, text}. */
void health_write_json(const run_health *health, json_writer *json, const char *key);

#endif
