/* LLVM's demangler, for the Itanium, Microsoft and Rust v0 schemes. It is linked in, so a name is
 * the same by every route and Clang. */
#ifndef SUPPORT_NAMES_DEMANGLE_H
#define SUPPORT_NAMES_DEMANGLE_H

#ifdef __cplusplus
extern "C" {
#endif

enum { DEMANGLE_MAX_SIZE = 1 << 16 };

/* The caller frees the result. It is NULL for a symbol that is not mangled, or whose name would be
 * longer than DEMANGLE_MAX_SIZE bytes. */
char *demangle(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
