#include "words.h"

#include <wchar.h>

const char words_usage[] =
    "usage: nxctl list\n"
    "       nxctl start|stop|status|snapshot PID\n"
    "       nxctl sample PID [--hz N] [--seconds S] [--output DIR]\n"
    "\n"
    "Controls a running program that was built with -profile, or samples any Win64 program.\n"
    "\n"
    "  list      the profiled processes on this desktop: id, state and program\n"
    "  start     open a new trace and capture\n"
    "  stop      pause, and complete the trace\n"
    "  status    the state and the runtime's counters, as key=value lines\n"
    "  snapshot  in flight mode or with NEXUS_PROFILE_KEEP, write the latest events as a trace\n"
    "  sample    write the stacks of the process and its children to .nxsample files,\n"
    "            until they end or Ctrl+C\n"
    "\n"
    "  --hz N        samples a second of each busy thread, 1 to 10000 (default: 1000)\n"
    "  --seconds S   stop after S seconds\n"
    "  --output DIR  where the files go (default: NEXUS_PROFILE_DIR, or the current folder)\n"
    "  --tethered    for scripts: print \"ready\", and stop when standard input ends\n"
    "  --watch       the same, without PID: sample each new process whose NEXUS_PROFILE_DIR is "
    "DIR\n"
    "\n"
    "example: nxctl stop 4120\n"
    "         nxctl sample 4120 --seconds 5\n";

bool word_is_option(const wchar_t *word, const wchar_t *name)
{
    return word[0] == L'-' && wcscmp(word + (word[1] == L'-' ? 2 : 1), name) == 0;
}

bool word_to_number(const wchar_t *word, DWORD *number)
{
    wchar_t *end = NULL;
    unsigned long long value = wcstoull(word, &end, 10);

    *number = (DWORD)value;
    return *word >= L'0' && *word <= L'9' && !*end && value <= MAXDWORD;
}

int words_misuse(const char *problem, const wchar_t *word)
{
    char *text = text_from_wide(word);

    text_print(stderr, "nxctl: error: %s%s\n\n%s", problem, text, words_usage);
    free(text);
    return EXIT_MISUSE;
}
