/* The runtime's side of nxp_adoption.h. For the thread that loads the first module. */
#ifndef NXP_RUNTIME_ADOPTION_H
#define NXP_RUNTIME_ADOPTION_H

#include "base/base.h"

/* Asks the watching samplers, if the environment names no folder. */
void nxp_adoption_ask(void);

/* As GetEnvironmentVariableW, but falls back on the variables that a sampler gave. */
DWORD nxp_adoption_variable(const wchar_t *name, wchar_t *value, DWORD size);

#endif
