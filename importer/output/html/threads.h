/* The page's section of threads' states, wakers and critical path. web/timeline_states.js reads it.
 */
#ifndef HTML_THREADS_H
#define HTML_THREADS_H

#include "output/html/page.h"

bool page_write_threads(report_page *page, error_info *error);

#endif
