/* On Linux no file is held, and every id is whole, so the tools have no case of their own. */
#include "cli/doctor/selftest_cases.h"

const selftest_case selftest_host_cases[] = {{0}};
