/* nxguard: the sampler's guardian, which nxctl starts. See sampler/guard.h. */
#include "sampling/guard.h"

int wmain(int count, wchar_t **words);

int wmain(int count, wchar_t **words)
{
    wchar_t *end = NULL;
    DWORD sampler_process_id = count == 2 ? wcstoul(words[1], &end, 10) : 0;

    if (sampler_process_id && !*end)
        return guard_watch(sampler_process_id);
    (void)fputs("nxguard is a part of `nxctl sample`, which starts it\n", stderr);
    return EXIT_MISUSE;
}
