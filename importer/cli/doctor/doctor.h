/* The checks of nxprof doctor. Each appends what it found to `finding`, or fails with a hint. */
#ifndef NXPROF_DOCTOR_H
#define NXPROF_DOCTOR_H

#include "support/process.h"

typedef struct {
    char *bin, *folder; /* where our tools are, and where the trial files go */
    byte_buffer probe;  /* what `nxcc -profile-probe` printed */
    error_info probe_error;
    byte_buffer finding; /* of the check that is running */
} examination;

/* Runs a program that must succeed. The error is the first one that it printed, with its hint. */
bool doctor_run_trial(const process_options *options, error_info *error);

/* Building. check_runtime leaves trial.exe, with debug information, for those after it. */
bool check_clang(examination *exam, error_info *error);
bool check_route(examination *exam, error_info *error);
bool check_linker(examination *exam, error_info *error);
bool check_sysroot(examination *exam, error_info *error);
bool check_runtime(examination *exam, error_info *error);
bool check_symbolizer(examination *exam, error_info *error);

/* Running. */
bool check_wine(examination *exam, error_info *error);
bool check_sqlite(examination *exam, error_info *error);
bool check_capture(examination *exam, error_info *error);
bool check_preloader(examination *exam, error_info *error);
bool check_sampler(examination *exam, error_info *error);

#endif
