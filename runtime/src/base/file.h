/* Names, creates and writes trace files. */
#ifndef NXP_FILE_H
#define NXP_FILE_H

#include "base/base.h"

/* Creates the first file after number *counter that does not exist, and leaves its name in `path`,
 * which holds NXP_PATH_LENGTH characters. Returns NULL after a message.
 *
 * The file is unfinished until nxp_file_keep. If the holder of the lock is killed before that, the
 * next one deletes it: see nxp_closing_recover. */
HANDLE nxp_file_create(uint64_t *counter, wchar_t *path);
void nxp_file_keep(void);

/* Deletes a closed file that nxp_file_create made. `path` is room to work in. */
void nxp_file_delete(uint64_t number, wchar_t *path);

/* The part of such a path that a user would recognise. */
const wchar_t *nxp_file_shown_path(const wchar_t *path);

bool nxp_file_write(HANDLE file, uint64_t offset, const uint8_t *bytes, size_t size);
void nxp_file_cut(HANDLE file, uint64_t size);

/* Others may delete an open trace, since to forbid that would make the program's own clean-up fail.
 * Some file systems tell at once, and others only once the file is closed. */
bool nxp_file_is_deleted(HANDLE file);
bool nxp_file_exists(const wchar_t *path);

/* Opens a closed file that nxp_file_create made, or returns NULL. `path` is room to work in. */
HANDLE nxp_file_reopen(uint64_t number, wchar_t *path);

/* A few words for the Win32 errors that users can mend. */
const char *nxp_file_error_text(DWORD error);

#endif
