/* The details of `nxprof why`: callee by callee, and thread by thread. */
#include "output/text/views/why_view.h"

#include "output/text/table.h"
#include "support/memory.h"

enum { THREAD_ROWS = 8, DEEPEST_INDENT = 20 };

/* A table leaves out a callee that differs by less than this share of the slower call. */
static const double least_share = 0.005;

static int by_caller_most_extra_last(const void *left, const void *right)
{
    const why_node *a = *(const why_node *const *)left, *b = *(const why_node *const *)right;
    int order = COMPARE(a->parent, b->parent);

    order = order ? order : COMPARE(why_extra(a->total), why_extra(b->total));
    return order ? order : COMPARE(b, a);
}

static int most_different_first(const void *left, const void *right)
{
    const why_node *a = *(const why_node *const *)left, *b = *(const why_node *const *)right;
    int order = COMPARE(fabs(why_extra(b->total)), fabs(why_extra(a->total)));

    return order ? order : COMPARE(a, b);
}

/* The callees that differ most, with their callers. Node 0 is not among them. */
static why_node_list choose_nodes(const call_explanation *why, uint64_t limit, double least_seconds)
{
    const why_node *nodes = why->nodes.items;
    bool *is_chosen = memory_alloc(why->nodes.count, sizeof *is_chosen);
    why_node_list ranked = {0}, chosen = {0};

    for (size_t i = 1; i < why->nodes.count; i++) {
        if (fabs(why_extra(nodes[i].total)) >= least_seconds)
            *ARRAY_PUSH(&ranked) = &nodes[i];
    }
    ARRAY_SORT(&ranked, most_different_first);
    for (size_t i = 0; i < ranked.count && (!limit || chosen.count + 1 < limit); i++) {
        for (size_t at = (size_t)(ranked.items[i] - nodes); at && !is_chosen[at];
             at = nodes[at].parent) {
            is_chosen[at] = true;
            *ARRAY_PUSH(&chosen) = &nodes[at];
        }
    }
    ARRAY_FREE(&ranked);
    free(is_chosen);
    return chosen;
}

why_node_list why_list_nodes(const call_explanation *why, uint64_t limit, double least_seconds)
{
    why_node_list chosen = choose_nodes(why, limit, least_seconds), waiting = {0}, listed = {0};
    size_t *firsts = memory_alloc(why->nodes.count, sizeof *firsts); /* of each node's callees */

    ARRAY_SORT(&chosen, by_caller_most_extra_last);
    for (size_t i = chosen.count; i-- > 0;)
        firsts[chosen.items[i]->parent] = i;
    *ARRAY_PUSH(&waiting) = why->nodes.items;
    while (waiting.count) {
        const why_node *node = waiting.items[--waiting.count];
        size_t index = (size_t)(node - why->nodes.items);

        *ARRAY_PUSH(&listed) = node;
        for (size_t i = firsts[index]; i < chosen.count && chosen.items[i]->parent == index; i++)
            *ARRAY_PUSH(&waiting) = chosen.items[i];
    }
    ARRAY_FREE(&chosen);
    ARRAY_FREE(&waiting);
    free(firsts);
    return listed;
}

static void add_node(text_table *table, const call_explanation *why, const why_node *node)
{
    const profile_procedure *p = node->procedure;
    bool has_usual = why->usual.count;
    char *indent = text_format(
        "%*s", 2 * (int)(node->depth < DEEPEST_INDENT ? node->depth : DEEPEST_INDENT), "");

    if (has_usual)
        table_add_change(table, STYLE_PLAIN, why_extra(node->total));
    else
        table_skip(table, 1);
    table_add_seconds(table, STYLE_PLAIN, node->total[SLOW]);
    table_add_seconds(table, STYLE_DIM, has_usual ? node->total[USUAL] : NAN);
    table_add_seconds(table, STYLE_PLAIN, node->own[SLOW]);
    table_add_seconds(table, STYLE_DIM, has_usual ? node->own[USUAL] : NAN);
    table_add(table, STYLE_PLAIN,
              why_has_calls(node) ? why_format_calls(node->calls[SLOW]).text : "");
    table_add(table, STYLE_DIM,
              has_usual && why_has_calls(node) ? why_format_calls(node->calls[USUAL]).text : "");
    table_add_name(table, STYLE_CYAN, indent, p ? p->name : "the frame", p ? p->remark : NULL);
    free(indent);
}

static void print_callees(const call_explanation *why, bool short_names, uint64_t limit)
{
    static const table_column columns[] = {
        {"extra", COLUMN_NUMBER, 0}, {"time", COLUMN_NUMBER, 0},   {"usual", COLUMN_NUMBER, 0},
        {"self", COLUMN_NUMBER, 2},  {"usual", COLUMN_NUMBER, 1},  {"calls", COLUMN_NUMBER, 0},
        {"usual", COLUMN_NUMBER, 0}, {"procedure", COLUMN_NAME, 0}};
    text_table table = {
        .columns = columns, .column_count = COUNT_OF(columns), .has_short_names = short_names};
    double least = limit ? least_share * fmax(why->seconds[SLOW], why->seconds[USUAL]) : 0;
    why_node_list nodes = why_list_nodes(why, limit, least);

    for (size_t i = 0; i < nodes.count; i++)
        add_node(&table, why, nodes.items[i]);
    table_print(&table);
    table_footnote(&table, "traced time, from %s to %s on thread %s",
                   calls_format_moment(why->call.start_ns, why->call.duration_ns).text,
                   calls_format_moment(why->call.end_ns, why->call.duration_ns).text, why->thread);
    if (why->usual.count > 1)
        table_footnote(&table, "usual is the mean of %s near the median",
                       format_counted((int64_t)why->usual.count, subject_noun(&why->subject)).text);
    if (nodes.count < why->nodes.count)
        table_footnote(
            &table, "%s differed less; --limit 0 shows all",
            format_counted((int64_t)(why->nodes.count - nodes.count), "more callee").text);
    ARRAY_FREE(&nodes);
}

static char *thread_text(const why_thread *thread)
{
    return text_format("%lld%s%s", (long long)thread->key.system_id, *thread->name ? " " : "",
                       thread->name);
}

static void print_threads(const call_explanation *why)
{
    static const table_column columns[] = {
        {"meanwhile, thread", COLUMN_TEXT, 0}, {"ran", COLUMN_NUMBER, 0},
        {"waited", COLUMN_NUMBER, 0},          {"queued", COLUMN_NUMBER, 1},
        {"mostly", COLUMN_NUMBER, 0},          {"in", COLUMN_NAME, 0}};
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < why->threads.count && i < THREAD_ROWS; i++) {
        const why_thread *thread = &why->threads.items[i];
        char *name = thread_text(thread),
             *where = why_place_text(thread->procedure, thread->library);

        table_add(&table, STYLE_PLAIN, name);
        table_add_seconds(&table, STYLE_PLAIN, thread->running);
        table_add_seconds(&table, STYLE_PLAIN, thread->waiting);
        table_add_seconds(&table, STYLE_PLAIN, thread->queued > 0 ? thread->queued : NAN);
        table_add_seconds(&table, STYLE_PLAIN, thread->seconds);
        table_add_name(&table, STYLE_CYAN, NULL, where, NULL);
        free(name);
        free(where);
    }
    table_print(&table);
    if (why->threads.count > THREAD_ROWS)
        table_footnote(
            &table, "%s; --format json has all",
            format_counted((int64_t)why->threads.count - THREAD_ROWS, "more thread").text);
}

void why_print_tables(const call_explanation *why, bool short_names, uint64_t limit)
{
    print_callees(why, short_names, limit);
    print_threads(why);
}
