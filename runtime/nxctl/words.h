/* The words of nxctl's command line. */
#ifndef CONTROLLER_WORDS_H
#define CONTROLLER_WORDS_H

#include "base/base.h"

extern const char words_usage[];

/* With one dash or two. */
bool word_is_option(const wchar_t *word, const wchar_t *name);
bool word_to_number(const wchar_t *word, DWORD *number);

/* Prints the problem and the usage, and returns the exit code. */
int words_misuse(const char *problem, const wchar_t *word);

#endif
