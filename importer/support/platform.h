/* What posix/ and win32/ supply to the portable files here. Private to this library. */
#ifndef SUPPORT_PLATFORM_H
#define SUPPORT_PLATFORM_H

#include "support/process.h"

#include <stdio.h>

char *platform_full_path(const char *path);
bool platform_is_program(const char *path);
char *platform_temporary_folder(void);
/* FOLDER/PREFIX-random, for the platforms to call. */
char *file_unique_path(const char *folder, const char *prefix);
/* Makes one folder, which must be new. */
bool platform_make_folder(const char *path, bool private_to_user, error_info *error);
bool platform_list_folder(const char *path, string_list *names, error_info *error);

/* 0 if unknown. */
unsigned platform_terminal_width(FILE *stream);
/* Readies a terminal for escape sequences, if it can take them. */
bool platform_enable_colour(FILE *stream);

/* Adds this program's variables, as NAME=value. */
void platform_environment(string_list *settings);
/* The same with `changes` made, for the platforms to call. */
void process_changed_environment(const string_list *changes, string_list *settings);

/* Runs `program`, a path, to its end. Calls launch_log_started once it has a process id. */
bool platform_run(const char *program, const process_options *options, process_result *result,
                  error_info *error);

#endif
