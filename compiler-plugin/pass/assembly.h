/* The assembly text of sites and table entries, in the layout of nxp_image.h.
 *
 * A site's text is an inline-assembly template. No name or path is ever written unescaped. */
#ifndef PASS_ASSEMBLY_H
#define PASS_ASSEMBLY_H

#include "pass/procedure.h"
#include "support/buffer.h"

/* A template's inputs, which follow its two outputs. */
#define ASSEMBLY_CODE "${2:c}"
#define ASSEMBLY_HANDLER "${3:c}"

/* `scope` is the function or one of its zones. The function's entry site also carries the entries
 * of all those, to which the other sites refer back. */
void assembly_append_site(byte_buffer *out, nxp_entry_type type, const procedure *scope);
/* A template with no code, which carries the zones' entries in a function that has no entry site.
 */
void assembly_append_zones(byte_buffer *out, const procedure *skipped);
/* The entry_offset of the entry that follows this one. */
size_t assembly_entry_end(const procedure *subject);
/* Module-level text, which refers to no code. */
void assembly_append_skipped(byte_buffer *out, const procedure *skipped);

#endif
