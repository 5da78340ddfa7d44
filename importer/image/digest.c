/* MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4). They pad a message alike, and differ in their
 * rounds and their byte order. The constants are computed as those documents define them. */
#include "image/digest.h"

#include "support/memory.h"
#include "support/path.h"

#include <math.h>
#include <string.h>

enum { BLOCK_BYTES = 64, ROUNDS = 64, SHA1_ROUNDS = 80 };

typedef struct {
    size_t bytes; /* of the result */
    uint32_t state[8], constants[ROUNDS];
} hasher;

static uint32_t rotate_left(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static uint32_t rotate_right(uint32_t word, unsigned bits)
{
    return rotate_left(word, 32 - bits);
}

static uint32_t fraction_bits(double number)
{
    return (uint32_t)ldexp(number - floor(number), 32);
}

static void start_sha256(hasher *hash)
{
    for (unsigned number = 2, found = 0; found < ROUNDS; number++) {
        unsigned factor = 2;

        while (number % factor)
            factor++;
        if (factor < number)
            continue;
        if (found < COUNT_OF(hash->state))
            hash->state[found] = fraction_bits(sqrt(number));
        hash->constants[found++] = fraction_bits(cbrt(number));
    }
}

static void md5_rounds(uint32_t *v, const uint32_t *words, const uint32_t *constants)
{
    static const uint8_t shifts[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t a = v[0], b = v[1], c = v[2], d = v[3];

#pragma GCC unroll 64
    for (unsigned i = 0; i < ROUNDS; i++) {
        const uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        const unsigned picks[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
        uint32_t sum = a + mixes[i / 16] + constants[i] + words[picks[i / 16] % 16];

        a = d, d = c, c = b;
        b += rotate_left(sum, shifts[i / 16][i % 4]);
    }
    v[0] = a, v[1] = b, v[2] = c, v[3] = d;
}

static void sha1_rounds(uint32_t *v, uint32_t *words)
{
    static const uint32_t constants[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};

    for (unsigned i = 0; i < SHA1_ROUNDS; i++) {
        uint32_t b = v[1], c = v[2], d = v[3];
        const uint32_t mixes[] = {(b & c) | (~b & d), b ^ c ^ d, (b & c) | (b & d) | (c & d),
                                  b ^ c ^ d};

        if (i >= 16)
            words[i] = rotate_left(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);

        uint32_t sum = rotate_left(v[0], 5) + mixes[i / 20] + v[4] + constants[i / 20] + words[i];

        v[4] = d, v[3] = c, v[2] = rotate_left(b, 30), v[1] = v[0], v[0] = sum;
    }
}

static void sha256_rounds(uint32_t *v, uint32_t *words, const uint32_t *constants)
{
    for (unsigned i = 0; i < ROUNDS; i++) {
        if (i >= 16) {
            uint32_t x = words[i - 15], y = words[i - 2];

            words[i] = words[i - 16] + (rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3) +
                       words[i - 7] + (rotate_right(y, 17) ^ rotate_right(y, 19) ^ y >> 10);
        }

        uint32_t a = v[0], e = v[4];
        uint32_t first = v[7] + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) +
                         ((e & v[5]) ^ (~e & v[6])) + constants[i] + words[i];
        uint32_t second = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) +
                          ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));

        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += first;
        v[0] = first + second;
    }
}

static void add_block(hasher *hash, const uint8_t *block)
{
    uint32_t words[SHA1_ROUNDS], v[COUNT_OF(hash->state)];

    memcpy(words, block, BLOCK_BYTES);
    memcpy(v, hash->state, sizeof v);
    for (size_t i = 0; hash->bytes != DIGEST_MD5 && i < BLOCK_BYTES / 4; i++)
        words[i] = __builtin_bswap32(words[i]);
    if (hash->bytes == DIGEST_MD5)
        md5_rounds(v, words, hash->constants);
    else if (hash->bytes == DIGEST_SHA1)
        sha1_rounds(v, words);
    else
        sha256_rounds(v, words, hash->constants);
    for (size_t i = 0; i < COUNT_OF(v); i++)
        hash->state[i] += v[i];
}

static bool is_known_size(size_t size)
{
    return size == DIGEST_MD5 || size == DIGEST_SHA1 || size == DIGEST_SHA256;
}

static file_digest spell(const uint8_t *bytes, size_t size)
{
    file_digest digest = {0};

    for (size_t i = 0; i < 2 * size; i++)
        digest.hex[i] = "0123456789ABCDEF"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return digest;
}

file_digest digest_of(size_t digest_bytes, const void *data, size_t size)
{
    hasher hash = {digest_bytes,
                   .state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0}};
    uint8_t tail[2 * BLOCK_BYTES] = {0};
    uint64_t bits = digest_bytes == DIGEST_MD5 ? size * 8 : __builtin_bswap64(size * 8);
    size_t rest = size % BLOCK_BYTES;
    size_t tail_size = rest + sizeof bits < BLOCK_BYTES ? BLOCK_BYTES : sizeof tail;

    if (!is_known_size(digest_bytes))
        return (file_digest){0};
    if (digest_bytes == DIGEST_SHA256)
        start_sha256(&hash);
    for (unsigned i = 0; digest_bytes == DIGEST_MD5 && i < ROUNDS; i++)
        hash.constants[i] = fraction_bits(fabs(sin(i + 1)));
    for (size_t at = 0; at < size - rest; at += BLOCK_BYTES)
        add_block(&hash, (const uint8_t *)data + at);
    memcpy(tail, (const uint8_t *)data + (size - rest), rest);
    tail[rest] = 0x80;
    memcpy(tail + tail_size - sizeof bits, &bits, sizeof bits);
    for (size_t at = 0; at < tail_size; at += BLOCK_BYTES)
        add_block(&hash, tail + at);
    for (size_t i = 0; digest_bytes != DIGEST_MD5 && i < COUNT_OF(hash.state); i++)
        hash.state[i] = __builtin_bswap32(hash.state[i]);
    return spell((const uint8_t *)hash.state, digest_bytes);
}

void checksums_add(source_checksums *list, const char *path, const uint8_t *digest, size_t size)
{
    if (!path || !digest || !is_known_size(size))
        return;
    /* Every unit lists the headers again, so repeats go before the list grows. */
    if (list->count + 1 == list->capacity) {
        strings_sort_unique(list);
        if (list->count > list->capacity / 2)
            list->items = memory_resize(list->items, list->capacity *= 2, sizeof(char *));
    }
    strings_addf(list, "%s/%s", path_name(path), spell(digest, size).hex);
}

static int compare_start(const void *start, const void *item)
{
    return strncmp(start, *(char *const *)item, strlen(start));
}

void checksums_find(const source_checksums *list, const char *path, string_list *digests)
{
    char *start = text_format("%s/", path_name(path));
    char **item = ARRAY_FIND(list, start, compare_start);

    while (item && item > list->items && text_starts_with(item[-1], start))
        item--;
    for (; item && *item && text_starts_with(*item, start); item++)
        strings_add(digests, *item + strlen(start));
    free(start);
}
