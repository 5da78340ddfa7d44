/* Writes figures so that those of one column line up. */
#include "output/text/units.h"

#include "support/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BAR_COLUMNS = 10 };

static short_text format_bar(double share)
{
    short_text out = {""};
    long eighths = share > 0 ? lround(fmin(share, 1) * (BAR_COLUMNS * 8)) : 0;

    /* U+2588 is a full block, and each of the next seven is an eighth narrower. */
    for (char *at = out.text; eighths > 0; eighths -= 8) {
        *at++ = '\xe2';
        *at++ = '\x96';
        *at++ = (char)(0x88 + (eighths < 8 ? 8 - eighths : 0));
    }
    return out;
}

short_text format_size(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    short_text out;
    size_t unit = 0;

    for (; fabs(bytes) >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;

    int decimals = !unit || fabs(bytes) >= 99.95 ? 0 : fabs(bytes) >= 9.995 ? 1 : 2;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, bytes, units[unit]);
    return out;
}

short_text format_figure(figure_unit unit, const char *sign, double number)
{
    short_text plain, out = {""};

    if (isnan(number) || (unit == UNIT_MARGIN && number <= 0))
        return out;
    if (unit == UNIT_BAR)
        return format_bar(number);
    if (!sign)
        sign = unit == UNIT_MARGIN ? "±" : unit == UNIT_CHANGE && number > 0 ? "+" : "";
    if (unit == UNIT_SECONDS || unit == UNIT_MARGIN || unit == UNIT_CHANGE)
        plain = format_seconds(number);
    else if (unit == UNIT_MEAN && number < 10 && fabs(number - round(number)) >= 0.05)
        snprintf(plain.text, sizeof plain.text, "%.1f", number);
    else if (unit == UNIT_COUNT || unit == UNIT_MEAN)
        plain = format_count(llround(number));
    else if (unit == UNIT_BYTES)
        plain = format_size(number);
    else if (unit == UNIT_SHARE && !*sign)
        plain = format_share(number);
    else if (unit == UNIT_SHARE) /* a bound is written as it rounds, and not as "<0.1%" */
        snprintf(plain.text, sizeof plain.text, "%.1f%%", number * 100);
    else
        snprintf(plain.text, sizeof plain.text, "%.15g", number);

    /* A second space before "s" keeps the numbers in line with those before "ms". */
    int is_in_seconds = text_ends_with(plain.text, " s");
    snprintf(out.text, sizeof out.text, "%.8s%.*s%s", sign, (int)strlen(plain.text) - is_in_seconds,
             plain.text, is_in_seconds ? " s" : "");
    return out;
}
