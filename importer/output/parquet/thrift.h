/* Writes Thrift's compact protocol, in which Parquet keeps its headers and its footer. */
#ifndef PARQUET_THRIFT_H
#define PARQUET_THRIFT_H

#include "support/buffer.h"

#include <stdint.h>

typedef enum {
    THRIFT_I32 = 5,
    THRIFT_I64 = 6,
    THRIFT_BINARY = 8,
    THRIFT_LIST = 9,
    THRIFT_STRUCT = 12,
} thrift_type;

/* One struct, which starts as {out}. Each field's id must exceed the last one's, by at most 15. */
typedef struct {
    byte_buffer *out;
    int last_id;
} thrift_struct;

void thrift_zigzag(byte_buffer *out, int64_t value);

void thrift_i32(thrift_struct *fields, int id, int64_t value);
void thrift_i64(thrift_struct *fields, int id, int64_t value);
void thrift_binary(thrift_struct *fields, int id, const void *bytes, size_t size);
/* The items follow, with no field headers. */
void thrift_list(thrift_struct *fields, int id, thrift_type type, size_t count);
thrift_struct thrift_begin(thrift_struct *fields, int id);
void thrift_end(thrift_struct *fields);

#endif
