/* One procedure's calls, or the frames: their spread, their course and the slowest. */
#ifndef VIEWS_CALLS_VIEW_H
#define VIEWS_CALLS_VIEW_H

#include "output/text/views/call_text.h"

void calls_print(const call_subject *subject, const call_spread *spread);

#endif
