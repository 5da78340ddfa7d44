/* Runs are used only for a page that is one run. Deflate finds the others afterwards. */
#include "output/parquet/encodings.h"

#include "output/parquet/thrift.h"

#include <string.h>

enum { MINIBLOCKS = 4, MINIBLOCK_VALUES = 32, BLOCK_VALUES = MINIBLOCKS * MINIBLOCK_VALUES };

unsigned encoding_width(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* Lowest bits first, padded with zeros to `room` values, which is a multiple of 8. */
static void pack(byte_buffer *out, const uint64_t *values, size_t count, size_t room,
                 unsigned width)
{
    char *at = buffer_extend(out, room / 8 * width), *end = at + room / 8 * width;
    uint64_t word = 0;
    unsigned used = 0;

    for (size_t i = 0; width && i < room; i++) {
        uint64_t value = i < count ? values[i] : 0;

        word |= value << used;
        used += width;
        if (used >= 64) {
            memcpy(at, &word, sizeof word);
            at += sizeof word;
            used -= 64;
            word = used ? value >> (width - used) : 0;
        }
    }
    memcpy(at, &word, (size_t)(end - at));
}

void encoding_hybrid(byte_buffer *out, const uint64_t *values, size_t count, unsigned width)
{
    size_t same = 0, groups = (count + 7) / 8;

    while (same < count && values[same] == values[0])
        same++;
    if (same < count) {
        buffer_append_varint(out, groups << 1 | 1);
        pack(out, values, count, groups * 8, width);
    } else if (count) {
        buffer_append_varint(out, count << 1);
        buffer_append(out, values, (width + 7) / 8);
    }
}

/* Encodes the `count` steps that lead on from values[0]. */
static void add_block(byte_buffer *out, const uint64_t *values, size_t count)
{
    uint64_t steps[BLOCK_VALUES] = {0}, bits[MINIBLOCKS] = {0};
    int64_t least = INT64_MAX;

    for (size_t i = 0; i < count; i++) {
        steps[i] = values[i + 1] - values[i];
        if ((int64_t)steps[i] < least)
            least = (int64_t)steps[i];
    }
    for (size_t i = 0; i < count; i++) {
        steps[i] -= (uint64_t)least;
        bits[i / MINIBLOCK_VALUES] |= steps[i];
    }
    thrift_zigzag(out, least);
    for (size_t i = 0; i < MINIBLOCKS; i++)
        buffer_append_char(out, (char)encoding_width(bits[i]));
    for (size_t i = 0; i < MINIBLOCKS; i++)
        pack(out, steps + i * MINIBLOCK_VALUES, MINIBLOCK_VALUES, MINIBLOCK_VALUES,
             encoding_width(bits[i]));
}

void encoding_deltas(byte_buffer *out, const uint64_t *values, size_t count)
{
    buffer_append_varint(out, BLOCK_VALUES);
    buffer_append_varint(out, MINIBLOCKS);
    buffer_append_varint(out, count);
    thrift_zigzag(out, count ? (int64_t)values[0] : 0);
    for (size_t done = 1; done < count; done += BLOCK_VALUES)
        add_block(out, values + done - 1,
                  count - done < BLOCK_VALUES ? count - done : BLOCK_VALUES);
}
