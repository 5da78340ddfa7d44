/* Knows the calls that can end the process without the notice that ExitProcess gives. */
#ifndef PASS_ENDINGS_H
#define PASS_ENDINGS_H

#include "pass/ir.h"

/* abort, a failed assertion, std::terminate or a fail-fast. */
bool endings_aborts(LLVMValueRef call);

/* TerminateProcess, whose two arguments are a process, which may be another, and an exit code. */
bool endings_terminates(LLVMValueRef call);

#endif
