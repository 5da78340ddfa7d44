/* An explanation of a slow call. */
#ifndef VIEWS_WHY_VIEW_H
#define VIEWS_WHY_VIEW_H

#include "analysis/why/why.h"
#include "output/text/views/call_text.h"

/* Lists at most `limit` callees, or all with 0. */
void why_print(const call_explanation *why, uint64_t limit);
/* Its first part for people: what took how long, and the causes. */
void why_print_sentences(const call_explanation *why);

/* "frame > physics > tiny". A long one loses its middle. */
const char *why_path_text(const call_explanation *why, size_t node);
/* "load > Sleep". Either may be NULL. */
const char *why_place_text(const profile_procedure *owner, const profile_procedure *library);

#endif
