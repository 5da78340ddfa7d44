#include "base/adoption.h"

#include "base/text.h"
#include "nxp_adoption.h"
#include "nxp_beacon.h"

static const wchar_t *given_variables;

/* Returns a bit for each sampler that was woken. */
static uint64_t wake_adopters(void)
{
    uint64_t woken = 0;

    for (unsigned i = 0; i < NXP_ADOPTERS; i++) {
        wchar_t name[64];

        nxp_format_wide(name, NXP_LENGTH(name), NXP_ADOPTER_PREFIX, i);
        HANDLE event = OpenEventW(EVENT_MODIFY_STATE, FALSE, name);
        if (!event)
            continue;
        woken |= (uint64_t)(SetEvent(event) != 0) << i;
        CloseHandle(event);
    }
    return woken;
}

static bool is_adopted(const nxp_question *question)
{
    uint64_t start = GetTickCount64();

    for (uint64_t woken = wake_adopters();; Sleep(1)) {
        uint64_t answered = question->answered;
        uint32_t number = question->adopter - 1;

        if (number < NXP_ADOPTERS && answered >> number & 1)
            return true;
        if (!(woken & ~answered) || GetTickCount64() - start >= NXP_WATCHER_WAIT_MS)
            return false;
    }
}

void nxp_adoption_ask(void)
{
    HANDLE any = NULL;
    wchar_t name[64];

    if (GetEnvironmentVariableW(L"NEXUS_PROFILE_DIR", NULL, 0) ||
        !(any = OpenEventW(SYNCHRONIZE, FALSE, L"" NXP_ADOPTERS_NAME)))
        return;
    CloseHandle(any);
    nxp_format_wide(name, NXP_LENGTH(name), NXP_QUESTION_PREFIX, GetCurrentProcessId());

    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                        sizeof(nxp_question), name);
    if (!section)
        return;

    const nxp_question *question = MapViewOfFile(section, FILE_MAP_READ, 0, 0, sizeof *question);
    if (question && is_adopted(question))
        given_variables = question->variables;
    else if (question)
        UnmapViewOfFile(question);
    CloseHandle(section);
}

DWORD nxp_adoption_variable(const wchar_t *name, wchar_t *value, DWORD size)
{
    DWORD length = GetEnvironmentVariableW(name, value, size);
    size_t name_length = (size_t)lstrlenW(name);

    if (length || !given_variables)
        return length;
    for (size_t at = 0, end = 0; at < NXP_QUESTION_LENGTH && given_variables[at]; at = ++end) {
        const wchar_t *setting = given_variables + at;

        while (end < NXP_QUESTION_LENGTH && given_variables[end])
            end++;
        if (end - at <= name_length || setting[name_length] != L'=' ||
            CompareStringOrdinal(setting, (int)name_length, name, -1, TRUE) != CSTR_EQUAL)
            continue;
        length = (DWORD)(end - at - name_length - 1);
        if (length < size) {
            nxp_copy(value, setting + name_length + 1, length * sizeof *value);
            value[length] = L'\0';
        }
        break;
    }
    return length;
}
