/* The small writers that every section uses. */
#include "output/html/page.h"

#include "input/quantity.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void page_note(report_page *page, const char *format, ...)
{
    if (page->note.size)
        buffer_append_char(&page->note, ' ');
    BUFFER_FORMAT(&page->note, format);
}

void page_end_section(report_page *page)
{
    json_text(&page->json, "note", buffer_text(&page->note));
    json_end_object(&page->json);
    json_new_line(&page->json);
    buffer_truncate(&page->note, 0);
}

static char *cut_text(const char *text, size_t limit)
{
    if (strnlen(text, limit + 1) <= limit)
        return text_copy(text);
    while (limit && (text[limit] & 0xC0) == 0x80)
        limit--;
    return text_format("%.*s\xe2\x80\xa6", (int)limit, text);
}

void page_text(json_writer *json, const char *key, const char *text, size_t limit)
{
    char *cut = cut_text(text, limit);

    json_text(json, key, cut);
    free(cut);
}

void page_time(json_writer *json, const char *key, double seconds)
{
    if (isnan(seconds))
        json_raw(json, key, "null");
    else if (seconds > 0 && seconds < 1e-6)
        json_fixed(json, key, llround(seconds * 1e12), 3);
    else
        json_integer(json, key, seconds_to_ns(seconds));
}

const char *page_read_thread(const report_page *page, run_query *query)
{
    int64_t process = query_integer(query);
    int64_t thread = query_integer(query);
    const char *name = kept_take(cut_text(query_text(query), PAGE_LABEL_BYTES));
    const char *label = kept_format("thread %" PRId64 "%s%s", thread, *name ? " " : "", name);

    return page->run->health.processes > 1 ? kept_format("process %" PRId64 ", %s", process, label)
                                           : label;
}
