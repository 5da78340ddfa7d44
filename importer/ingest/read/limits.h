/* What the importer refuses. Each limit is far above real use; docs/importing.md lists them. */
#ifndef READ_LIMITS_H
#define READ_LIMITS_H

enum {
    LIMIT_RECORD_BYTES = 16 << 20, /* format 2; in format 3 a size past its own limit is damage */
    LIMIT_TEXT_BYTES = 1 << 20,
    LIMIT_DEPTH = 1000000,
    LIMIT_OPEN_FRAMES = 4000000, /* on all stacks together */
    LIMIT_LIVE_THREADS = 1000000,
    LIMIT_PROCEDURES = 16000000,
};

#endif
