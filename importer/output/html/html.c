/* Copies the embedded page out, with the run's data in place of its marker. */
#include "output/html/html.h"

#include "output/html/page.h"
#include "page.html.h"

#include <string.h>

static const char data_marker[] = "<!-- DATA -->";

static void write_totals(report_page *page)
{
    const loaded_run *run = page->run;
    json_writer *json = &page->json;
    int64_t procedures = 0;

    for (size_t i = 0; i < run->profile.procedures.count; i++)
        procedures += procedure_ran(&run->profile.procedures.items[i]);
    page_text(json, "title", run_title(run), PAGE_NAME_BYTES);
    json_text(json, "version", NXP_VERSION);
    json_text(json, "chosenThreads", run->input.thread);
    json_begin_object(json, "totals");
    page_time(json, "self", run->profile.self_seconds + run->profile.open_self_seconds);
    json_integer(json, "calls", run->profile.calls);
    json_integer(json, "procedures", procedures);
    json_integer(json, "threads", run->health.threads);
    json_integer(json, "traces", run->health.traces);
    json_end_object(json);
}

bool html_write(loaded_run *run, bool with_timeline, FILE *stream, error_info *error)
{
    const char *text = page_html, *marker = strstr(text, data_marker);
    report_page page = {.run = run, .json = {.stream = stream}};

    fwrite(text, 1, (size_t)(marker - text), stream);
    fputs("<script id=\"data\" type=\"application/json\">\n", stream);
    json_begin_object(&page.json, NULL);
    write_totals(&page);

    bool ok = profile_load_percentiles(&run->input, &run->profile, error) &&
              page_write_hotspots(&page, error) && page_write_flame(&page, error) &&
              page_write_timeline(&page, with_timeline, error) &&
              page_write_slowest(&page, error) && page_write_health(&page, error);

    json_end_object(&page.json);
    json_finish(&page.json);
    fprintf(stream, "</script>%s", marker + strlen(data_marker));
    free(page.places);
    buffer_free(&page.note);
    return ok;
}
