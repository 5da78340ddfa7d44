/* What the files of nxprof record share. */
#ifndef NXPROF_RECORD_H
#define NXPROF_RECORD_H

#include "cli/host/sampler.h"
#include "output/text/views/hotspots.h"
#include "support/process.h"

#define RECORD_PARENT "nxprof-traces"
#define RECORD_MODES "full|auto|flight|count" /* in the order of nxp_mode */
enum { MODE_INHERITED = -1 };
#define RATE_NOT_GIVEN UINT64_MAX

typedef struct {
    const char *parent, *database, *run_name;
    bool totals_only, heap;
    int mode, source;
    uint64_t sample_hz, repeat;
    uint64_t kernel_hz; /* 0 unless the kernel takes the samples; sample_hz is then that of holds */
    hotspot_view view;
    const string_list *words; /* the program as typed, and its arguments */

    char *program, *folder;
    string_list imported_folders; /* of the database's runs */

    /* Filled in by record_run. */
    bool is_windows_program, lacks_sampler;
    string_list places;    /* the folder of each run */
    process_result result; /* of the first run that failed, or else the last */
    sampler_findings findings;
} recording;

/* Whether the program would inherit this value, in any letter case. Unset is "". */
bool record_variable_is(const char *name, const char *expected);
bool record_find_program(recording *record, error_info *error);
bool record_check_database(recording *record, error_info *error);
/* Also settles the rates. */
bool record_choose_source(recording *record, error_info *error);
bool record_make_folder(recording *record, error_info *error);
/* Fails only if the program could not be started. */
bool record_run(recording *record, error_info *error);
/* Fails unless the sampler followed a program that was built without -profile. */
bool record_explain_no_trace(const recording *record, bool is_kept, error_info *error);

#endif
