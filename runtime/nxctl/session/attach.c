#include "session/attach.h"

#include <stdatomic.h>

#define CLAIM_PREFIX "Local\\nxprof-sampled-1-"

bool attach_has_beacon(DWORD process_id)
{
    HANDLE section = OpenFileMappingW(FILE_MAP_READ, FALSE,
                                      name_with_number(NXP_BEACON_PREFIX, process_id).text);
    return section && CloseHandle(section);
}

static bool open_beacon(attachment *attached, DWORD process_id)
{
    attached->section =
        CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(nxp_beacon),
                           name_with_number(NXP_BEACON_PREFIX, process_id).text);
    if (attached->section)
        attached->beacon =
            MapViewOfFile(attached->section, FILE_MAP_WRITE, 0, 0, sizeof(nxp_beacon));
    return attached->beacon ||
           text_error(GetLastError(), "cannot share memory with process %lu", process_id);
}

/* A named object goes with a sampler that is killed, while the id in the beacon stays. */
static bool claim(attachment *attached, DWORD process_id)
{
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, name_with_number(CLAIM_PREFIX, process_id).text);
    if (event && GetLastError() != ERROR_ALREADY_EXISTS) {
        attached->claim = event;
        attached->beacon->sampler_process_id = GetCurrentProcessId();
        return true;
    }
    close_handle(event);
    return text_error(0,
                      "process %lu is already being sampled, by process %u\n"
                      "  hint: end that first; `nxprof record --sample-hz 0` leaves a program free",
                      process_id, attached->beacon->sampler_process_id);
}

static bool open_process(attachment *attached, DWORD process_id, DWORD access)
{
    attached->process = OpenProcess(access | SYNCHRONIZE, FALSE, process_id);
    if (attached->process)
        return true;

    DWORD code = GetLastError();
    if (code == ERROR_INVALID_PARAMETER)
        return text_error(0,
                          "there is no process %lu\n"
                          "  hint: `nxctl list` and `tasklist` show Windows' ids, not Linux's",
                          process_id);
    text_error(code, "cannot open process %lu", process_id);
    if (code == ERROR_ACCESS_DENIED)
        text_print(stderr, "  hint: it is another user's, is elevated, or protects itself\n");
    return false;
}

bool attach(attachment *attached, DWORD process_id, bool to_sample)
{
    BOOL is_32_bit = FALSE;

    /* The beacon comes first, so that a waiting runtime is let go after any failure. */
    if (!open_beacon(attached, process_id) ||
        !open_process(attached, process_id,
                      to_sample ? PROCESS_QUERY_INFORMATION | PROCESS_VM_READ
                                : PROCESS_QUERY_LIMITED_INFORMATION))
        return false;

    wchar_t *path = process_path(attached->process);
    attached->program = text_from_wide(path);
    free(path);
    attached->created = process_created(attached->process);
    if (!to_sample)
        return true;
    if (process_id == GetCurrentProcessId())
        return text_error(0, "process %lu is the sampler itself", process_id);
    if (IsWow64Process(attached->process, &is_32_bit) && is_32_bit)
        return text_error(0, "process %lu is a 32-bit program, and only Win64 is sampled",
                          process_id);
    return claim(attached, process_id);
}

void attach_notice(const attachment *attached, DWORD process_id)
{
    attached->beacon->noticed = 1;

    HANDLE event = OpenEventW(EVENT_MODIFY_STATE, FALSE,
                              name_with_number(NXP_NOTICED_PREFIX, process_id).text);
    if (event)
        SetEvent(event);
    close_handle(event);
}

void attach_close(attachment *attached)
{
    if (attached->beacon) {
        attached->beacon->noticed = 1;
        if (attached->claim)
            attached->beacon->sampler_process_id = 0;
        UnmapViewOfFile(attached->beacon);
    }
    /* The process goes last: once it is closed, its id and these names can be another's. */
    close_handle(attached->claim);
    close_handle(attached->section);
    close_handle(attached->process);
    free(attached->program);
}
