#include "base/settings.h"

#include "base/adoption.h"
#include "base/text.h"

/* Returns false if the variable is unset or empty. Blanks around the value are dropped, because
 * `set A=b && app` leaves one. */
static bool read_variable(const wchar_t *name, wchar_t *value)
{
    DWORD length = nxp_adoption_variable(name, value, NXP_PATH_LENGTH);
    DWORD first = 0;

    if (length >= NXP_PATH_LENGTH)
        return false;
    while (length > 0 && value[length - 1] == L' ')
        length--;
    while (first < length && value[first] == L' ')
        first++;
    nxp_copy(value, value + first, (length - first) * sizeof *value);
    value[length - first] = L'\0';
    return length > first;
}

/* Returns the place of the value among the words of "first|second|...". The first is the default.
 */
static unsigned read_choice(const wchar_t *name, const char *choices, wchar_t *value)
{
    const char *word = choices;

    if (!read_variable(name, value))
        return 0;
    for (unsigned choice = 0; *word; choice++) {
        size_t i = 0;

        while (word[i] >= 'a' && word[i] <= 'z' && (value[i] | 0x20) == word[i])
            i++;
        if (!value[i] && (!word[i] || word[i] == '|'))
            return choice;
        while (*word && *word != '|')
            word++;
        word += *word == '|';
    }
    nxp_say("warning: %ls=%ls is not one of %s, so the first is used", name, value, choices);
    return 0;
}

static uint64_t read_number(const wchar_t *name, uint64_t usual, uint64_t least, uint64_t most,
                            wchar_t *value)
{
    const wchar_t *digit = value;
    uint64_t number = 0;

    if (!read_variable(name, value))
        return usual;
    for (; *digit >= L'0' && *digit <= L'9' && number <= most; digit++)
        number = number * 10 + (uint64_t)(*digit - L'0');
    if (!*digit && number >= least && number <= most)
        return number;
    nxp_say("warning: %ls=%ls is not a number from %llu to %llu, so %llu is used", name, value,
            least, most, usual);
    return usual;
}

/* Reads a time such as 30ms or 1.5s. Returns microseconds, or 0 unless it is from 1 us to an hour.
 */
static uint64_t parse_time(const wchar_t *text)
{
    static const struct {
        wchar_t name[4];
        uint32_t us;
    } units[] = {{L"us", 1}, {L"ms", 1000}, {L"s", 1000000}, {L"min", 60000000}};
    const uint64_t hour_us = 3600000000;
    uint64_t number = 0;
    uint64_t divisor = 0;

    for (int digits = 0; digits < 18; digits++, text++) {
        if (*text == L'.' && !divisor) {
            divisor = 1;
        } else if (*text >= L'0' && *text <= L'9') {
            number = number * 10 + (uint64_t)(*text - L'0');
            divisor *= 10;
        } else {
            break;
        }
    }
    while (*text == L' ')
        text++;
    for (size_t i = 0; i < NXP_LENGTH(units); i++) {
        uint64_t us = nxp_scale(number, units[i].us, divisor ? divisor : 1);

        if (CompareStringOrdinal(text, -1, units[i].name, -1, TRUE) == CSTR_EQUAL && us <= hour_us)
            return us;
    }
    return 0;
}

#define TIME_RULE "a time of up to an hour in us, ms, s or min"

/* A C++ name has colons too, so the last one counts. */
static void read_spike(nxp_settings *settings, wchar_t *value)
{
    wchar_t *colon = NULL;

    if (!read_variable(L"NEXUS_PROFILE_SPIKE", value))
        return;
    for (wchar_t *at = value + 1; *at; at++)
        colon = *at == L':' ? at : colon;
    if (!colon || !(settings->spike_us = parse_time(colon + 1))) {
        nxp_say("warning: NEXUS_PROFILE_SPIKE=%ls is not a name, a colon and " TIME_RULE
                ", such as update:30ms, so it is ignored",
                value);
        return;
    }
    *colon = L'\0';
    nxp_to_utf8(settings->spike_name, sizeof settings->spike_name, value);
}

static void read_keeping(nxp_settings *settings, wchar_t *value)
{
    enum { USUAL_KEEP_US = 10000000 };

    if (read_variable(L"NEXUS_PROFILE_KEEP", value) && !(settings->keep_us = parse_time(value)))
        nxp_say("warning: NEXUS_PROFILE_KEEP=%ls is not " TIME_RULE
                ", such as 10s, so it is ignored",
                value);
    read_spike(settings, value);
    if (settings->spike_us && !settings->keep_us)
        settings->keep_us = USUAL_KEEP_US + settings->spike_us;
    if (settings->keep_us && settings->mode == NXP_MODE_COUNT) {
        nxp_say("warning: count mode times no call, so NEXUS_PROFILE_KEEP and NEXUS_PROFILE_SPIKE "
                "are ignored");
        settings->keep_us = settings->spike_us = 0;
    }
    /* Flight mode is full detail, kept in as much memory as the rings may have. */
    if (settings->keep_us && settings->mode == NXP_MODE_FLIGHT)
        settings->mode = NXP_MODE_FULL;
    bool is_flight = settings->mode == NXP_MODE_FLIGHT;
    uint64_t usual_mib = is_flight ? settings->ring_budget / NXP_MIB : 512;
    settings->detail = settings->mode == NXP_MODE_COUNT  ? NXP_DETAIL_COUNT
                       : settings->mode == NXP_MODE_AUTO ? NXP_DETAIL_AUTO
                                                         : NXP_DETAIL_FULL;
    settings->destination = is_flight || settings->keep_us ? NXP_TO_MEMORY : NXP_TO_FILE;
    settings->keep_budget =
        read_number(L"NEXUS_PROFILE_KEEP_MEMORY", usual_mib, 1, 65536, value) * NXP_MIB;
}

static unsigned read_trace_level(wchar_t *value)
{
    if (!read_variable(L"NEXUS_PROFILE_TRACE", value) || (value[0] == L'0' && !value[1]))
        return 0;
    return value[0] == L'2' && !value[1] ? 2 : 1;
}

/* Resolved now, because the program may change its directory. */
static void read_directory(wchar_t *directory, wchar_t *value)
{
    enum { ROOM = NXP_PATH_LENGTH - 128 }; /* leaves space for a prefix and a file name */
    const wchar_t *given = read_variable(L"NEXUS_PROFILE_DIR", value) ? value : L".";
    DWORD length = GetFullPathNameW(given, ROOM, directory, NULL);

    if (length == 0 || length >= ROOM)
        length = 0;
    else if (directory[length - 1] != L'\\')
        directory[length++] = L'\\';
    directory[length] = L'\0';
}

void nxp_settings_read(nxp_settings *settings, wchar_t *scratch)
{
    nxp_adoption_ask();
    settings->start_paused = read_choice(L"NEXUS_PROFILE_START", "active|paused", scratch);
    settings->discard_at_stop = read_choice(L"NEXUS_PROFILE_STOP", "flush|discard", scratch);
    settings->waits = read_choice(L"NEXUS_PROFILE_WAITS", "off|on", scratch);
    settings->heap = read_choice(L"NEXUS_PROFILE_HEAP", "off|on", scratch);
    settings->window =
        (nxp_window_choice)read_choice(L"NEXUS_PROFILE_WINDOW", "on|off|later", scratch);
    settings->mode =
        (nxp_mode)read_choice(L"NEXUS_PROFILE_MODE", "full|auto|flight|count", scratch);
    settings->clock =
        (nxp_clock_choice)read_choice(L"NEXUS_PROFILE_CLOCK", "auto|tsc|qpc", scratch);
    settings->trace_level = read_trace_level(scratch);
    settings->ring_budget = read_number(L"NEXUS_PROFILE_MEMORY", 32, 1, 16384, scratch) * NXP_MIB;
    settings->stall_ms = read_number(L"NEXUS_PROFILE_STALL_MS", 2000, 1, 86400000, scratch);
    settings->auto_calls = read_number(L"NEXUS_PROFILE_AUTO_CALLS", 5000, 1, 1000000000, scratch);
    settings->auto_ns = read_number(L"NEXUS_PROFILE_AUTO_NS", 1000, 1, 1000000000, scratch);
    settings->etw_us = read_number(L"NEXUS_PROFILE_ETW_US", 1000, 0, 1000000000, scratch);
    read_keeping(settings, scratch);
    read_directory(settings->directory, scratch);
}
