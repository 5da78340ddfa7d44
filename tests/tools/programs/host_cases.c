/* Runs the cases of the self-test that only the Windows tools have, each in a folder of its own. */
#include "cli/doctor/selftest_cases.h"
#include "support/file.h"

int main(void)
{
    int failures = 0;

    for (const selftest_case *subject = selftest_host_cases; subject->group; subject++) {
        error_info error = {0};
        bool ok =
            folder_make(subject->argument, &error) && subject->check(subject->argument, &error);

        printf("%s: %s\n", subject->argument, ok ? "ok" : error.message);
        failures += !ok;
    }
    return failures;
}
