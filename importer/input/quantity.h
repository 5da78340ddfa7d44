/* Numbers as people read and type them. A result lasts for the expression that made it:
 *
 *     printf("%s\n", format_seconds(0.0123).text); */
#ifndef INPUT_QUANTITY_H
#define INPUT_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char text[64];
} short_text;

/* Three significant digits, in s, ms, µs or ns: "12.3 ms". NaN, an unknown time, gives "". */
short_text format_seconds(double seconds);
/* "1,234,567" */
short_text format_count(int64_t count);
/* "1 call", "1,200 calls": the plural adds an s. */
short_text format_counted(int64_t count, const char *noun);
/* "3", or "0xC0000005" for one that Windows writes so. */
short_text format_exit_code(uint32_t code);
/* A fraction as "12.3%". NaN gives "". */
short_text format_share(double share);

/* Rounds, and keeps the result within 0 and LATEST_NS, so that two add up safely. NaN is 0. */
#define LATEST_NS (INT64_MAX / 2)
int64_t seconds_to_ns(double seconds);

static inline int64_t ns_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t ns_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Reads a number that is not negative and its unit: s, ms, us, µs or ns. Only 0 needs none. */
bool parse_seconds(const char *text, double *seconds);

#endif
