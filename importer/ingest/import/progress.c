/* Redraws one line in place, with no escape codes. */
#include "ingest/import/file.h"

#include "support/system.h"
#include "support/terminal.h"

#include <inttypes.h>

enum { MS = 1000000, FIRST_DELAY_NS = 500 * MS, REDRAW_NS = 200 * MS };

void progress_start(import_progress *progress, uint64_t total_bytes)
{
    *progress = (import_progress){
        .enabled = terminal_is_tty(stderr),
        .total_bytes = total_bytes,
        .start_ns = clock_monotonic_ns(),
    };
    progress->next_ns = progress->start_ns + FIRST_DELAY_NS;
}

void progress_skip(import_progress *progress, uint64_t bytes)
{
    progress->total_bytes -= bytes < progress->total_bytes ? bytes : progress->total_bytes;
}

static void draw(import_progress *progress, double seconds)
{
    double read = (double)progress->read_bytes;
    double total = (double)progress->total_bytes > read ? (double)progress->total_bytes : read;
    uint64_t left = (uint64_t)(seconds * (total - read) / read) + 1;
    char line[128];
    int width = snprintf(line, sizeof line,
                         "%3.0f%% of %.1f MB, %.1f M calls/s, %" PRIu64 ":%02" PRIu64 " left",
                         100 * read / total, total / 1e6, (double)progress->calls / seconds / 1e6,
                         left / 60, left % 60);

    progress->shown_width = width > progress->shown_width ? width : progress->shown_width;
    fprintf(stderr, "\r%-*s", progress->shown_width, line);
    fflush(stderr);
}

void progress_advance(import_progress *progress, uint64_t bytes, uint64_t calls)
{
    progress->read_bytes += bytes;
    progress->calls += calls;
    if (!progress->enabled || progress->read_bytes == 0)
        return;

    uint64_t now_ns = clock_monotonic_ns();

    if (now_ns >= progress->next_ns) {
        progress->next_ns = now_ns + REDRAW_NS;
        draw(progress, (double)(now_ns - progress->start_ns) / 1e9);
    }
}

void progress_clear(import_progress *progress)
{
    if (progress->shown_width > 0) {
        fprintf(stderr, "\r%*s\r", progress->shown_width, "");
        fflush(stderr);
    }
    progress->shown_width = 0;
}
