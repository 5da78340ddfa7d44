/* Contract: how a process that did not inherit the NEXUS_PROFILE_* variables joins a recording.
 *
 * A runtime that starts without NEXUS_PROFILE_DIR makes a question, sets the event of each sampler
 * that is watching, and waits for their answers. The one that has followed the process from the
 * recorded program gives it that program's variables. Its environment is never written. */
#ifndef NXP_ADOPTION_H
#define NXP_ADOPTION_H

#include <stddef.h>
#include <stdint.h>

/* An event that exists while any sampler watches, so that a bare run looks for one name only. */
#define NXP_ADOPTERS_NAME "Local\\nxprof-adopters-1"
#define NXP_ADOPTER_PREFIX "Local\\nxprof-adopter-1-"   /* an event; then a number below the next */
#define NXP_QUESTION_PREFIX "Local\\nxprof-question-1-" /* a section; then the process id */
enum { NXP_ADOPTERS = 64, NXP_QUESTION_LENGTH = 1 << 16 };

typedef struct nxp_question {
    _Atomic uint64_t answered; /* a bit for each sampler, set last */
    _Atomic uint32_t adopter;  /* its number plus 1, claimed by a swap before it writes the next */
    wchar_t variables[NXP_QUESTION_LENGTH]; /* an environment block; the last two stay 0 */
} nxp_question;

#endif
