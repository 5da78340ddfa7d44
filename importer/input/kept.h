/* Texts that last until the program ends, so that a name or a part of a sentence needs no owner.
 *
 * They are for what a command makes once. What it makes for each call or each row of a tree must be
 * freed as usual, or dropped with kept_truncate. Not thread-safe. */
#ifndef INPUT_KEPT_H
#define INPUT_KEPT_H

#include "support/list.h"

/* Takes ownership of the text, and returns it. Accepts NULL. */
const char *kept_take(char *text);
const char *kept_copy(const char *text) __attribute__((returns_nonnull));
const char *kept_format(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* As path_join. */
const char *kept_path(const char *folder, const char *name);

size_t kept_count(void);
/* Frees those that were made since there were `count`. */
void kept_truncate(size_t count);

#endif
