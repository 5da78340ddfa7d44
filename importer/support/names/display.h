/* Text work on demangled names. Each result is the caller's to free. */
#ifndef SUPPORT_NAMES_DISPLAY_H
#define SUPPORT_NAMES_DISPLAY_H

/* The name to show. A Microsoft name is brought close to the Itanium spelling: "public: void
 * __cdecl A::f(void)" becomes "A::f()". A name that would be too long (see demangle.h) stays
 * mangled. */
char *name_for_display(const char *symbol);
/* A display name without its return type and parameters: "int a::f<int>(int)" gives "a::f<int>". */
char *name_without_signature(const char *name);

#endif
