/* The cache's files, and its bound. KEY stands for an input's path, as 16 hexadecimal digits.
 *
 *     KEY.lock                      holds the input's path; was written at the entry's last use
 *     KEY-CONTENTS-STAMP.sqlite     CONTENTS stands for the input's files, and STAMP for this one
 *     KEY-N.part                    is being imported, by the command that has locked KEY.lock
 *
 * A finished database is never written, so it is read without a lock. */
#ifndef INPUT_CACHE_FOLDER_H
#define INPUT_CACHE_FOLDER_H

#include "support/list.h"

#include <stdint.h>

enum { CACHE_KEY_DIGITS = 16 };

/* For the caller to free. NULL if there is no place for it. */
char *cache_folder(void);
/* 0 if the cache is turned off. */
uint64_t cache_bound_bytes(void);

/* Removes the entry's files but for its lock and `kept`, which may be NULL. */
void cache_clear_entry(const char *folder, const char *key, const char *kept);
/* Removes the entries whose input has gone, and the least recently used until the rest leave room
 * for `bytes`. It spares those that are locked. */
void cache_make_room(const char *folder, uint64_t bytes);

#endif
