/* Undoes the escapes of Rust's legacy scheme, which LLVM's demangler leaves in. */
#include "support/names/display.h"

#include "support/buffer.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

#define HEX_DIGITS "0123456789abcdef"
#define HASH_PREFIX "::h"
enum { HASH_DIGITS = 16, MAX_CODE_POINT = 0x10FFFF };

/* Returns `size` if the name's first `size` bytes do not end in a hash. */
static size_t size_without_hash(const char *name, size_t size)
{
    size_t hash_size = strlen(HASH_PREFIX) + HASH_DIGITS;

    if (size <= hash_size || !text_starts_with(name + size - hash_size, HASH_PREFIX) ||
        strspn(name + size - HASH_DIGITS, HEX_DIGITS) != HASH_DIGITS)
        return size;
    return size - hash_size;
}

/* Appends what the text at `at` stands for, and returns how many bytes of it that took. */
static size_t append_unescaped(byte_buffer *out, const char *at)
{
    static const struct {
        const char *from, *to;
    } escapes[] = {{"$SP$", "@"}, {"$BP$", "*"}, {"$RF$", "&"}, {"$LT$", "<"}, {"$GT$", ">"},
                   {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","},  {"..", "::"}};
    size_t digits = text_starts_with(at, "$u") ? strspn(at + 2, HEX_DIGITS) : 0;
    unsigned long code = digits > 0 && at[2 + digits] == '$' ? strtoul(at + 2, NULL, 16) : 0;

    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (text_starts_with(at, escapes[i].from)) {
            buffer_append_text(out, escapes[i].to);
            return strlen(escapes[i].from);
        }
    }
    if (code < ' ' || code > MAX_CODE_POINT) {
        buffer_append_char(out, *at);
        return 1;
    }
    utf8_append(out, (uint32_t)code);
    return digits + 3;
}

char *rust_name_tidy(const char *symbol, const char *demangled)
{
    const char *suffix = strstr(demangled, " (.llvm."); /* ThinLTO's, which differs in each build */
    size_t whole_size = suffix ? (size_t)(suffix - demangled) : strlen(demangled);
    size_t size = size_without_hash(demangled, whole_size);
    byte_buffer out = {0};

    if (text_starts_with(symbol, "_R"))
        return text_copy_n(demangled, whole_size);
    if (size == whole_size)
        return NULL;
    for (const char *at = demangled; at < demangled + size;) {
        /* A part may not begin with an escape, so it gets an underscore first. */
        if ((at == demangled || at[-1] == ':') && text_starts_with(at, "_$"))
            at++;
        at += append_unescaped(&out, at);
    }
    return buffer_take(&out);
}
