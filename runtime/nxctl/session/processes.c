#include "session/processes.h"

#include <wchar.h>

#define STATUS_LENGTH_MISMATCH ((NTSTATUS)0xC0000004)

/* Where RTL_USER_PROCESS_PARAMETERS has the block and its size, since Vista. */
enum { ENVIRONMENT_OFFSET = 0x80, ENVIRONMENT_SIZE_OFFSET = 0x3F0, LARGEST_ENVIRONMENT = 1 << 24 };

bool processes_list(process_listing *listing)
{
    NTSTATUS status;
    ULONG needed = 0;

    while ((status = NtQuerySystemInformation(SystemProcessInformation, listing->raw,
                                              listing->raw_size, &needed)) ==
           STATUS_LENGTH_MISMATCH) {
        listing->raw_size = 2 * (ULONG)larger(needed, larger(listing->raw_size, 1 << 16));
        listing->raw = reallocate(listing->raw, listing->raw_size, 1);
    }
    listing->count = 0;
    for (const char *at = listing->raw; NT_SUCCESS(status) && at;) {
        const SYSTEM_PROCESS_INFORMATION *entry = (const void *)at;

        *ARRAY_PUSH(listing) = (listed_process){HandleToULong(entry->UniqueProcessId),
                                                HandleToULong(entry->InheritedFromUniqueProcessId),
                                                (uint64_t)entry->CreateTime.QuadPart};
        at = entry->NextEntryOffset ? at + entry->NextEntryOffset : NULL;
    }
    return NT_SUCCESS(status);
}

void processes_free(process_listing *listing)
{
    free(listing->items);
    free(listing->raw);
}

static wchar_t *read_environment(HANDLE process)
{
    PROCESS_BASIC_INFORMATION basics = {0};
    uint64_t address = 0, parameters[ENVIRONMENT_SIZE_OFFSET / sizeof(uint64_t) + 1];

    if (!NT_SUCCESS(NtQueryInformationProcess(process, ProcessBasicInformation, &basics,
                                              sizeof basics, NULL)) ||
        !basics.PebBaseAddress ||
        !read_memory(process, (uint64_t)basics.PebBaseAddress + offsetof(PEB, ProcessParameters),
                     &address, sizeof address) ||
        !read_memory(process, address, parameters, sizeof parameters))
        return NULL;

    uint64_t size = parameters[ENVIRONMENT_SIZE_OFFSET / sizeof(uint64_t)];
    if (size > LARGEST_ENVIRONMENT)
        return NULL;

    wchar_t *block = allocate(size / sizeof *block + 3, sizeof *block);
    if (read_memory(process, parameters[ENVIRONMENT_OFFSET / sizeof(uint64_t)], block, size))
        return block;
    free(block);
    return NULL;
}

wchar_t *processes_read_environment(DWORD process_id)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, process_id);
    wchar_t *block = process ? read_environment(process) : NULL;

    close_handle(process);
    return block;
}

bool environment_has(const wchar_t *block, const wchar_t *name, const wchar_t *value)
{
    size_t length = wcslen(name);

    for (const wchar_t *setting = block; setting && *setting; setting += wcslen(setting) + 1)
        if (_wcsnicmp(setting, name, length) == 0 && setting[length] == L'=')
            return !value || _wcsicmp(setting + length + 1, value) == 0;
    return false;
}

size_t environment_copy_ours(const wchar_t *block, wchar_t *out, size_t room)
{
    static const wchar_t prefix[] = L"NEXUS_PROFILE_";
    size_t used = 0;

    for (const wchar_t *setting = block; *setting; setting += wcslen(setting) + 1) {
        size_t length = wcslen(setting) + 1;

        if (_wcsnicmp(setting, prefix, wcslen(prefix)) != 0)
            continue;
        if (used + length < room)
            wmemcpy(out + used, setting, length);
        used += length;
    }
    return used + 1;
}
