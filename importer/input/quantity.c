/* Formats times, counts and shares, the same in every locale. */
#include "input/quantity.h"

#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    double per_second;
} units[] = {{"s", 1}, {"ms", 1e3}, {"µs", 1e6}, {"ns", 1e9}, {"us", 1e6}};

enum { SMALLEST_UNIT = 3 };

short_text format_seconds(double seconds)
{
    short_text out = {""};
    size_t unit = 0;

    if (isnan(seconds))
        return out;
    if (seconds == 0)
        return (short_text){"0"};
    /* The limits are where rounding would add a digit. */
    while (unit < SMALLEST_UNIT && fabs(seconds) * units[unit].per_second < 0.9995)
        unit++;

    double value = seconds * units[unit].per_second;
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, value, units[unit].name);
    return out;
}

short_text format_count(int64_t count)
{
    short_text out = {""};
    char digits[24];
    int size = snprintf(digits, sizeof digits, "%" PRId64, count), at = 0;

    for (int i = 0; i < size; i++) {
        if (i > (count < 0) && (size - i) % 3 == 0)
            out.text[at++] = ',';
        out.text[at++] = digits[i];
    }
    return out;
}

short_text format_counted(int64_t count, const char *noun)
{
    short_text out = format_count(count);
    size_t size = strlen(out.text);

    snprintf(out.text + size, sizeof out.text - size, " %s%s", noun, count == 1 ? "" : "s");
    return out;
}

short_text format_exit_code(uint32_t code)
{
    short_text out = {""};

    snprintf(out.text, sizeof out.text, code > UINT16_MAX ? "0x%08X" : "%u", (unsigned)code);
    return out;
}

short_text format_share(double share)
{
    short_text out = {""};

    if (share > 0 && share < 0.0005)
        return (short_text){"<0.1%"};
    if (!isnan(share))
        snprintf(out.text, sizeof out.text, "%.1f%%", share * 100);
    return out;
}

int64_t seconds_to_ns(double seconds)
{
    if (seconds * 1e9 >= (double)LATEST_NS)
        return LATEST_NS;
    return seconds > 0 ? llround(seconds * 1e9) : 0;
}

bool parse_seconds(const char *text, double *seconds)
{
    char *unit = NULL;

    if ((*text < '0' || *text > '9') && *text != '.')
        return false;
    *seconds = strtod(text, &unit);
    if (unit == text || !isfinite(*seconds))
        return false;
    unit += strspn(unit, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_equal_nocase(unit, units[i].name)) {
            *seconds /= units[i].per_second;
            return true;
        }
    }
    return !*unit && *seconds == 0;
}
