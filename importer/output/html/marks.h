/* What the page is told about a frame, a span or a call. FLAG in web/data.js has the same bits. */
#ifndef HTML_MARKS_H
#define HTML_MARKS_H

enum {
    MARK_UNWOUND = 1,
    MARK_OPEN = 2,      /* never seen to return */
    MARK_MERGED = 4,    /* stands for several procedures */
    MARK_INHERITED = 8, /* under way before its snapshot began */
    MARK_INDIRECT = 16, /* made through calls that were only counted */
};

#endif
