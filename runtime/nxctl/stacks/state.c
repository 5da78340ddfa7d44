#include "stacks/state.h"

#include <string.h>

static bool begins_with(const frame *top, const char *prefix)
{
    return top->name && top->module && top->module->is_system &&
           top->naming != NXP_NAMING_BENEATH &&
           strncmp(top->name->name, prefix, strlen(prefix)) == 0;
}

/* Wine's libraries also call their Unix halves directly. */
bool state_is_system_call(const frame *top)
{
    return begins_with(top, "Nt") || begins_with(top, "__wine_unix_call") ||
           begins_with(top, "wine_server_call");
}

bool state_is_wait(const frame *top)
{
    static const char *const others[] = {"NtDelayExecution", "NtRemoveIoCompletion",
                                         "NtUserGetMessage", "NtReleaseKeyedEvent"};

    for (size_t i = 0; i < ARRAYSIZE(others); i++)
        if (begins_with(top, others[i]))
            return true;
    return begins_with(top, "Nt") && strstr(top->name->name, "Wait") &&
           !strstr(top->name->name, "WaitCompletionPacket");
}

bool state_is_start_up(const frame *top)
{
    while (top->caller && top->module && top->module->is_system)
        top = top->caller;
    return begins_with(top, "LdrInitializeThunk");
}
