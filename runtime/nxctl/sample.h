/* nxctl sample. */
#ifndef CONTROLLER_SAMPLE_H
#define CONTROLLER_SAMPLE_H

#include <stddef.h>

/* Takes the words after "sample", which it may change, and returns the exit code. */
int sample_command(int count, wchar_t **words);

#endif
