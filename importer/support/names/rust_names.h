/* Rust's legacy symbols are Itanium ones, whose parts have escapes and end in a hash. */
#ifndef SUPPORT_NAMES_RUST_NAMES_H
#define SUPPORT_NAMES_RUST_NAMES_H

/* Makes "_$LT$a..B$GT$::f::h0123456789abcdef" into "<a::B>::f", as the v0 scheme spells it. The
 * caller frees the result, which is NULL if the symbol is not Rust's. */
char *rust_name_tidy(const char *symbol, const char *demangled);

#endif
