/* The commands of nxprof. Each gets its own name as argv[0], and parses the rest itself. */
#ifndef NXPROF_COMMANDS_H
#define NXPROF_COMMANDS_H

#include "support/error.h"

bool command_report(int argc, char **argv, error_info *error);
bool command_tree(int argc, char **argv, error_info *error);
bool command_callers(int argc, char **argv, error_info *error);
bool command_calls(int argc, char **argv, error_info *error);
bool command_why(int argc, char **argv, error_info *error);
bool command_waits(int argc, char **argv, error_info *error);
bool command_path(int argc, char **argv, error_info *error);
bool command_heap(int argc, char **argv, error_info *error);
bool command_diff(int argc, char **argv, error_info *error);
bool command_export(int argc, char **argv, error_info *error);
bool command_sql(int argc, char **argv, error_info *error);
bool command_html(int argc, char **argv, error_info *error);
bool command_record(int argc, char **argv, error_info *error);
bool command_top(int argc, char **argv, error_info *error);
bool command_annotate(int argc, char **argv, error_info *error);
bool command_inspect(int argc, char **argv, error_info *error);
bool command_doctor(int argc, char **argv, error_info *error);
bool command_selftest(int argc, char **argv, error_info *error);

#endif
