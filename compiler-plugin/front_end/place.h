/* How the front end tells the pass where a function without a line table stands.
 *
 * It is an assumption: free text that Clang copies onto a function, and that LLVM ignores if it
 * does not know it. Commas separate assumptions, so the text is this prefix, the line, a colon, and
 * the path in hexadecimal. */
#ifndef FRONT_END_PLACE_H
#define FRONT_END_PLACE_H

#define PLACE_ASSUMPTION "nxprof-place:"
#define PLACE_TAG "llvm.assume"

#endif
