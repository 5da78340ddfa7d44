/* An explanation of a slow call, in sentences and tables or as records. */
#ifndef VIEWS_WHY_VIEW_H
#define VIEWS_WHY_VIEW_H

#include "analysis/why/why.h"
#include "output/text/views/call_text.h"

/* What took how long, and the causes. */
void why_print_sentences(const call_explanation *why);
/* The callees, at most `limit` or all with 0, and the other threads. */
void why_print_tables(const call_explanation *why, bool short_names, uint64_t limit);
void why_write_records(const call_explanation *why, int format, uint64_t limit);

typedef ARRAY_OF(const why_node *) why_node_list;

/* Node 0 and the callees that differ most, each before its own callees. The caller frees it. */
why_node_list why_list_nodes(const call_explanation *why, uint64_t limit, double least_seconds);

/* "frame > physics > tiny", for the caller to free. A long one loses its middle. */
char *why_path_text(const call_explanation *why, size_t node);
/* "load > Sleep", for the caller to free. Either may be NULL. */
char *why_place_text(const profile_procedure *owner, const profile_procedure *library);
/* A mean of calls, with a decimal only where it has one that matters. */
short_text why_format_calls(double calls);

#endif
