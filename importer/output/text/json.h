/* Writes JSON, commas included. Strings are safe in a terminal and in an HTML script element.
 *
 * Starts as {.stream = file}, or as {0} to keep everything in `out` for the caller to free.
 * Each `key` is a member's name, or NULL inside an array and at the top. */
#ifndef TEXT_JSON_H
#define TEXT_JSON_H

#include "support/buffer.h"
#include "support/memory.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    byte_buffer out;
    bool after_value, new_line;
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* NULL gives null. */
void json_text(json_writer *json, const char *key, const char *text);
void json_integer(json_writer *json, const char *key, int64_t value);
/* Writes several as the next items of an array. */
#define JSON_INTEGERS(json, ...)                                                                   \
    json_integers(json, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))
void json_integers(json_writer *json, const int64_t *values, size_t count);
/* Fifteen significant digits. NaN and infinity give null. */
void json_number(json_writer *json, const char *key, double value);
/* Writes value / 10^decimals exactly. */
void json_fixed(json_writer *json, const char *key, int64_t value, unsigned decimals);
/* Writes a value that is already JSON. */
void json_raw(json_writer *json, const char *key, const char *encoded);

/* Starts the next value on a line of its own. */
void json_new_line(json_writer *json);
/* For a stream: writes what is left and a newline, and frees the buffer. */
void json_finish(json_writer *json);

/* Appends a quoted string. */
void json_quote(byte_buffer *out, const char *text);

#endif
