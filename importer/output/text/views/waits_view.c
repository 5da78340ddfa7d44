/* `nxprof waits`. People get the idle threads in a table of their own, and programs a flag. */
#include "output/text/views/wait_text.h"

#include "output/text/summary.h"
#include "output/text/views/call_text.h"

enum { IDLE_ROWS = 5 };

typedef struct {
    const char *thread_id, *thread_name, *threads, *name, *file, *line, *thread, *site;
} side_figures;

static void put_side(sheet *out, const side_figures *figures, const thread_set *threads,
                     const code_site *site)
{
    sheet_count(out, figures->threads, threads->count);
    if (threads->count == 1) {
        sheet_integer(out, figures->thread_id, threads->first->system_id);
        sheet_text(out, figures->thread_name, threads->first->name);
    }
    sheet_text(out, figures->name, procedure_label(site->procedure));
    sheet_text(out, figures->file, site->file);
    if (site->file)
        sheet_integer(out, figures->line, site->line);
    sheet_text(out, figures->thread, wait_thread_text(threads->first, threads->count));
    sheet_text(out, figures->site, wait_site_text(site))->style = STYLE_CYAN;
}

static void put_ending(sheet *out, const thread_wait *wait)
{
    if (wait->holder_id)
        sheet_printf(out, "waker", UNIT_TEXT, "(open; %lu held it)",
                     (unsigned long)wait->holder_id);
    else if (wait->kind != NXP_WAIT_SLEEP || wait->cause != NXP_CAUSE_TIMEOUT)
        sheet_printf(out, "waker", UNIT_TEXT, "(%s)", wait_cause_name(wait->cause));
}

static void put_group(sheet *out, const run_schedule *schedule, const wait_group *group)
{
    static const side_figures waiter = {"thread_id",   "thread_name", "threads", "name",
                                        "source_file", "source_line", "waiter",  "site"};
    static const side_figures waker = {"waker_thread_id", "waker_thread_name", "waker_threads",
                                       "waker_name",      "waker_file",        "waker_line",
                                       "waker",           "waker_site"};
    const thread_wait *wait = group->longest;
    const char *sign = wait->cause == CAUSE_OPEN ? "≥" : NULL;

    sheet_seconds(out, "seconds", ns_to_seconds(group->total_ns))->sign = sign;
    sheet_count(out, "waits", group->count);
    sheet_seconds(out, "max_seconds", ns_to_seconds(group->longest_ns))->sign = sign;
    sheet_seconds(out, "awaited_seconds", ns_to_seconds(group->awaited_ns));
    sheet_integer(out, "idle", group->is_idle);
    sheet_integer(out, "lock", wait->is_for_lock);
    sheet_text(out, "kind", wait_kind_name(wait->kind));
    sheet_text(out, "for", wait->is_for_lock ? "lock" : wait_kind_name(wait->kind));
    sheet_text(out, "cause", wait_cause_name(wait->cause));
    put_side(out, &waiter, &group->waiters, &schedule->sites.items[wait->site]);
    if (group->wakers.count)
        put_side(out, &waker, &group->wakers, &schedule->sites.items[wait->waker_site]);
    else
        put_ending(out, wait);
}

static void print_groups(const run_schedule *schedule, const wait_group *groups, size_t count,
                         const char *title, uint64_t limit)
{
    const sheet_column columns[] = {
        {title, "seconds", 0},    {"count", "waits", 0},   {"longest", "max_seconds", 3},
        {"thread", "waiter", 2},  {"in", "site", 0},       {"for", "for", 4},
        {"ended by", "waker", 5}, {"in", "waker_site", 0}, {0}};
    size_t shown = rows_shown(limit, count);
    sheet out;

    sheet_begin(&out, "waits",
                "name,thread_id,kind,cause,waker_name,waker_thread_id,waits,seconds,max_seconds,"
                "awaited_seconds,idle,lock,source_file,source_line,waker_file,waker_line,threads,"
                "thread_name,waker_threads,waker_thread_name",
                columns);
    for (size_t i = 0; i < shown; i++) {
        put_group(&out, schedule, &groups[i]);
        sheet_end_row(&out);
    }
    sheet_end(&out);
    if (shown < count)
        sheet_footnote("%s; --limit 0 shows all",
                       format_counted((int64_t)(count - shown), "more row").text);
}

void waits_print(const run_schedule *schedule, const wait_groups *groups, uint64_t limit)
{
    double seconds[2] = {0};
    int64_t waits = 0;
    size_t needed = 0;

    if (!printing_for_people()) {
        run_write_json(schedule->run, sheet_json(), "run");
        print_groups(schedule, groups->items, groups->count, "", limit);
        return;
    }
    for (size_t i = 0; i < groups->count; i++) {
        seconds[groups->items[i].is_idle] += ns_to_seconds(groups->items[i].total_ns);
        waits += groups->items[i].count;
        needed += !groups->items[i].is_idle;
    }
    style_printf(STYLE_BOLD, "%s", run_title(schedule->run));
    style_printf(STYLE_PLAIN, ": %s; threads were held up for %s, and idle for %s\n",
                 format_counted(waits, "wait").text, format_seconds(seconds[0]).text,
                 format_seconds(seconds[1]).text);
    print_groups(schedule, groups->items, needed, "held up", limit);
    if (needed == groups->count)
        return;
    print_groups(schedule, groups->items + needed, groups->count - needed, "idle",
                 limit == TABLE_ROWS ? IDLE_ROWS : limit);
    sheet_footnote("idle: for most of that time, no thread was waiting for these");
}
