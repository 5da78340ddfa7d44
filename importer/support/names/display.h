/* Text work on demangled names. Each result is the caller's to free. */
#ifndef SUPPORT_NAMES_DISPLAY_H
#define SUPPORT_NAMES_DISPLAY_H

/* The name to show. A Microsoft name is brought close to the Itanium spelling: "public: void
 * __cdecl A::f(void)" becomes "A::f()". A name that would be too long (see demangle.h) stays
 * mangled. */
char *name_for_display(const char *symbol);
/* A display name without its return type and parameters: "int a::f<int>(int)" gives "a::f<int>". */
char *name_without_signature(const char *name);

/* Rust's legacy symbols are Itanium ones, whose parts have escapes and end in a hash. This makes
 * "_$LT$a..B$GT$::f::h0123456789abcdef" into "<a::B>::f", as the v0 scheme spells it. Gives NULL if
 * the symbol is not Rust's. */
char *rust_name_tidy(const char *symbol, const char *demangled);

#endif
