/* Files and folders, by UTF-8 paths of any length. Every error names the path. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/buffer.h"
#include "support/list.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    bool is_folder, is_regular;
    uint64_t size;
    int64_t modified_ns; /* since 1970 */
    uint64_t index;      /* changes when the file is replaced; not unique, unlike file_is_same */
} file_info;

/* Follows links. */
bool file_stat(const char *path, file_info *info, error_info *error);
bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_regular(const char *path);
/* Whether both exist and are one file. */
bool file_is_same(const char *a, const char *b);

/* `mode` is "rb", "wb" or "ab". Close with fclose. Children do not inherit the file. */
bool file_open(const char *path, const char *mode, FILE **file, error_info *error);
bool file_seek(FILE *file, uint64_t offset);
/* Appends the whole file to `contents`. */
bool file_read(const char *path, byte_buffer *contents, error_info *error);
/* Reads up to `size` bytes of a regular file, and returns how many. Any failure gives 0. */
size_t file_read_start(const char *path, void *bytes, size_t size);
/* Replaces the file in one step, or leaves it as it was. */
bool file_write(const char *path, const void *bytes, size_t size, error_info *error);

/* The same for streamed output: write to `stream`, then commit. A device or a pipe is written
 * directly. Starts as {0}; discarding is safe at any time, and does nothing after a commit. */
typedef struct {
    FILE *stream;
    char *path, *temporary;
} file_output;

bool file_output_open(file_output *output, const char *path, error_info *error);
bool file_output_commit(file_output *output, error_info *error);
void file_output_discard(file_output *output);

/* Replaces `to` if it exists. On Windows, waits up to 2 s for others to close either file. */
bool file_rename(const char *from, const char *to, error_info *error);
/* Removes a file, a link or an empty folder. */
bool file_remove(const char *path);

/* Adds the names in the folder, without "." and "..", and sorts the list. */
bool folder_list(const char *path, string_list *names, error_info *error);
/* Makes the parents too. A folder that exists is fine. */
bool folder_make(const char *path, error_info *error);
/* Makes a new private folder, PARENT/PREFIX-random. A NULL parent is the system's temporary one. */
bool folder_make_temporary(const char *parent, const char *prefix, char **path, error_info *error);
/* Makes a new folder, PARENT/PREFIX-N, with N past the highest that is there. */
bool folder_make_numbered(const char *parent, const char *prefix, char **path, error_info *error);
/* Removes it and all it holds, without following links. Accepts NULL. */
bool folder_remove(const char *path);

/* An exclusive advisory lock, which ends with the process. Creates `path` and leaves it there.
 * Without `wait`, a lock that someone else holds gives true and a NULL `*lock`. */
typedef struct file_lock file_lock;

bool file_lock_acquire(const char *path, bool wait, file_lock **lock, error_info *error);
void file_lock_release(file_lock *lock);

#endif
