/* Readable names for the symbols of code that is not instrumented. */
#ifndef IMAGE_DEMANGLE_H
#define IMAGE_DEMANGLE_H

/* A short symbol can stand for a name of any length, so no name is let grow past this. */
enum { DEMANGLE_MAX_BYTES = 4096 };

/* Returns valid UTF-8, for the caller to free. A symbol that is not understood stays as it is, and
 * so does one whose name would be too long. One that is too long itself is cut. */
char *demangle_symbol(const char *symbol);

#endif
