/* Walks every image in the process, instrumented or not. Needs the loader lock. */
#ifndef NXP_LOADED_H
#define NXP_LOADED_H

#include "base/base.h"

#include <winternl.h>

#define NXP_FOR_EACH_LOADED(loaded)                                                                \
    for (LDR_DATA_TABLE_ENTRY * (loaded) = nxp_next_loaded(NULL); (loaded);                        \
         (loaded) = nxp_next_loaded(loaded))

NXP_INLINE LDR_DATA_TABLE_ENTRY *nxp_next_loaded(const LDR_DATA_TABLE_ENTRY *loaded)
{
    LIST_ENTRY *head = &NtCurrentTeb()->ProcessEnvironmentBlock->Ldr->InMemoryOrderModuleList;
    LIST_ENTRY *next = loaded ? loaded->InMemoryOrderLinks.Flink : head->Flink;

    return next == head ? NULL : CONTAINING_RECORD(next, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks);
}

#endif
