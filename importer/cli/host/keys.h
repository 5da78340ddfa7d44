/* Single key presses from the terminal, for a command that redraws the screen. */
#ifndef HOST_KEYS_H
#define HOST_KEYS_H

#include <stdbool.h>

enum { KEY_NONE = 0, KEY_INTERRUPT = 3 }; /* Ctrl+C, or a signal to end */

/* From here on keys need no Enter and are not echoed. Standard input need not be a terminal.
 * Returns whether standard output is one that takes escape sequences. */
bool keys_open(void);
/* Waits for up to `wait_ms`, also after the input has ended. */
int keys_read(unsigned wait_ms);
/* The terminal's height, or 0. */
unsigned keys_screen_rows(void);
/* Leaves the terminal as it was. */
void keys_close(void);

#endif
